"""The model that learns: a frozen base under a LoRA adapter, its chat format and its protocol."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import peft
import torch
from safetensors.torch import load_file

from socialrl.files import InputError
from socialrl.finetune.cost import Tokens
from socialrl.finetune.network import Network
from socialrl.finetune.settings import Recipe
from socialrl.finetune.transcripts import ChatFormat
from socialrl.llm.pretrained import (
    ADAPTER_WEIGHTS,
    end_tokens,
    has_system_role,
    is_adapter,
    load_pretrained,
)


class Policy:
    def __init__(self, recipe: Recipe, device: torch.device) -> None:
        self._lora, self._device, self.tokens = recipe.lora, device, Tokens()
        self._tokenizer, module = load_pretrained(recipe.model)
        self.format = ChatFormat(self._tokenizer, end_tokens(self._tokenizer, module))
        system_role = recipe.protocol.system_role and has_system_role(self._tokenizer)
        self.protocol = recipe.protocol.model_copy(update={"system_role": system_role})
        config = module.config.get_text_config()
        context = getattr(config, "max_position_embeddings", None) or recipe.episode_tokens
        self.most_tokens: int = min(recipe.episode_tokens, context)
        torch.manual_seed(recipe.seed)
        self.network = self._adaptable(recipe.model, module)
        self._base = {
            name: weight.detach().clone() for name, weight in self.network.adapter.items()
        }

    def restore(self, adapter: Path | None) -> None:
        """Load a stage's adapter, or with None restore the initial weights."""
        if adapter is None:
            self.network.load(self._base)
        else:
            _load_adapter(self.network, adapter)

    def frozen(self, adapter: Path | None = None) -> Network:
        """Return a frozen copy with the current weights, or with a stage's adapter."""
        copy = self.network.copy()
        if adapter is not None:
            _load_adapter(copy, adapter)
        return copy

    def frozen_base(self) -> Network:
        copy = self.network.copy()
        copy.load(self._base)
        return copy

    def other(self, name: str, *, learns: bool = False) -> Network:
        """Load another model, which must have this one's vocabulary."""
        tokenizer, module = load_pretrained(name)
        if tokenizer.get_vocab() != self._tokenizer.get_vocab():
            raise InputError(f"{name}: has another vocabulary than the model that it is to train")
        if learns:
            return self._adaptable(name, module)
        return Network(module.requires_grad_(False).to(self._device), self.tokens)

    def save(self, folder: Path) -> None:
        """Save a standard PEFT adapter."""
        with self._replacing(folder) as draft:
            self.network.module.save_pretrained(draft, save_embedding_layers=False)

    def save_merged(self, folder: Path) -> None:
        """Save a standard model. Merging consumes the adapter, so call this last."""
        merged = self.network.module.merge_and_unload()
        merged.generation_config.eos_token_id = sorted(self.format.ends)
        with self._replacing(folder) as draft:
            merged.save_pretrained(draft)

    def _adaptable(self, name: str, module: Any) -> Network:
        if is_adapter(name):
            module.set_adapter(module.active_adapter)  # this makes its weights trainable
        else:
            lora = self._lora
            modules = "all-linear" if lora.modules == ("all-linear",) else list(lora.modules)
            try:
                config = peft.LoraConfig(
                    task_type="CAUSAL_LM",
                    r=lora.rank,
                    lora_alpha=lora.alpha,
                    target_modules=modules,
                )
                module = peft.get_peft_model(module, config)
            except ValueError as error:
                raise InputError(f"{name}: lora.modules: {error}") from None
        return Network(module.to(self._device), self.tokens)

    @contextmanager
    def _replacing(self, folder: Path) -> Iterator[Path]:
        """Yield a draft folder, and move it into place once it is complete."""
        draft = folder.with_name(f".{folder.name}.tmp")
        shutil.rmtree(draft, ignore_errors=True)
        yield draft
        self._tokenizer.save_pretrained(draft)
        self.protocol.store_in(draft)
        (draft / "README.md").unlink(missing_ok=True)  # PEFT's blank model card
        shutil.rmtree(folder, ignore_errors=True)
        draft.rename(folder)


def _load_adapter(network: Network, folder: Path) -> None:
    peft.set_peft_model_state_dict(network.module, load_file(folder / ADAPTER_WEIGHTS))
