"""The batched JAX simulator and the one PPO update. Importing this package imports JAX."""

import jax
from platformdirs import user_cache_path

WIDE_VECTORS = {"xla_cpu_prefer_vector_width": 512}
"""Compiler options that let a CPU with AVX-512 use it."""
QUICK_TO_COMPILE = {
    "xla_cpu_use_fusion_emitters": False,
    "xla_cpu_experimental_ynn_fusion_type": "",
}
"""For a program of many small kernels, these halve the compiling and slow the run by a tenth."""

if not jax.config.jax_compilation_cache_dir:  # type: ignore[attr-defined]
    _cache = user_cache_path("socialrl", appauthor=False) / "jax"
    jax.config.update("jax_compilation_cache_dir", str(_cache))
    # Without these two, programs as small as ours are never cached.
    jax.config.update("jax_persistent_cache_min_compile_time_secs", 0)
    jax.config.update("jax_persistent_cache_min_entry_size_bytes", -1)
