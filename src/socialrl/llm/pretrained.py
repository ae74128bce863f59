"""Load a Hugging Face model or PEFT adapter. Weights come from safetensors, and no code runs."""

from pathlib import Path
from typing import Any

import torch
import transformers
from jinja2 import TemplateError

from socialrl.extras import require
from socialrl.files import InputError, read_json
from socialrl.llm.credentials import redact

ADAPTER_WEIGHTS = "adapter_model.safetensors"
_ADAPTER_SETTINGS = "adapter_config.json"
_MARK = "socialrl-system"


def is_adapter(name: str) -> bool:
    return (Path(locate(name)) / _ADAPTER_SETTINGS).is_file()


def locate(name: str) -> str:
    """Return a folder's absolute path, or the name unchanged if it is a model on the hub."""
    folder = Path(name).expanduser() if name.startswith("~/") else Path(name)
    return str(folder.resolve()) if folder.is_dir() else name


def load_pretrained(name: str) -> tuple[Any, Any]:
    """Return the tokenizer and the network. An adapter's network is a `PeftModel`."""
    transformers.logging.disable_progress_bar()
    source = locate(name)
    base = _base_of(Path(source)) if is_adapter(source) else source
    has_tokenizer = (Path(source) / "tokenizer_config.json").is_file()
    try:
        tokenizer = transformers.AutoTokenizer.from_pretrained(source if has_tokenizer else base)
        network = transformers.AutoModelForCausalLM.from_pretrained(
            base,
            dtype="auto" if torch.cuda.is_available() else torch.float32,  # CPUs are slow at bf16
            use_safetensors=True,
        )
        if base != source:
            import peft

            network = peft.PeftModel.from_pretrained(network, source)
    except (OSError, ValueError, RuntimeError) as error:
        raise InputError(f"hf:{name}: cannot be loaded: {redact(str(error))}") from None
    return tokenizer, network.eval()


def load_config(name: str) -> Any:
    """Read a model's shape, without its weights."""
    source = locate(name)
    try:
        base = _base_of(Path(source)) if is_adapter(source) else source
        return transformers.AutoConfig.from_pretrained(base)
    except (OSError, ValueError) as error:
        raise InputError(f"hf:{name}: cannot be loaded: {redact(str(error))}") from None


def has_system_role(tokenizer: Any) -> bool:
    """Some chat templates refuse a system message, as Gemma 2's does, and some drop it."""
    chat = [{"role": "system", "content": _MARK}, {"role": "user", "content": "."}]
    try:
        return _MARK in tokenizer.apply_chat_template(chat, tokenize=False)
    except TemplateError:
        return False


def end_tokens(tokenizer: Any, network: Any) -> set[int]:
    """Return the tokens that end a reply."""
    ends = network.generation_config.eos_token_id
    listed = [tokenizer.eos_token_id, *(ends if isinstance(ends, list) else [ends])]
    return {token for token in listed if token is not None}


def _base_of(adapter: Path) -> str:
    require("finetune", "peft")
    if not (adapter / ADAPTER_WEIGHTS).is_file():  # PEFT would fall back on a pickle
        raise InputError(f"{adapter}: holds no {ADAPTER_WEIGHTS}")
    settings = read_json(adapter / _ADAPTER_SETTINGS)
    base = settings.data.get("base_model_name_or_path") if isinstance(settings.data, dict) else None
    if not isinstance(base, str) or not base:
        raise settings.error("should name the base model", "base_model_name_or_path")
    return base
