"""What every recipe shares: its options, the optimiser, checkpoints and export."""

import argparse
import time
import warnings
from collections.abc import Callable
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

USUAL_DECAY = 0.05


def recipe_parser(description: str | None, steps: int) -> argparse.ArgumentParser:
    """The options that every recipe takes. `steps` is the default length of a run."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("corpus", type=Path, help="the folder of NAME.train.jsonl.xz sets")
    parser.add_argument("--out", type=Path, default=Path("models"), help="where the finished model goes")
    parser.add_argument("--checkpoint", type=Path, required=True, help="an .npz file; a run resumes from it")
    parser.add_argument("--keep-checkpoints", action="store_true", help="also keep each one, as NAME.STEP.npz")
    parser.add_argument("--start-from", type=Path, help="a checkpoint whose weights begin a new run")
    parser.add_argument("--steps", type=int, default=steps)
    parser.add_argument("--stop-at", type=int, help="pause the run, and export, at this step")
    parser.add_argument("--rate", type=float, default=2e-3)
    parser.add_argument("--seed", type=int, default=0)
    return parser


def begin(options: argparse.Namespace, build: Callable[[], nn.Module]) -> tuple[nn.Module, int]:
    """The network, and the number of steps that it has already had in this run."""
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    torch.manual_seed(options.seed)
    network = build()
    resuming = options.checkpoint.exists()
    if not resuming and not options.start_from:
        return network, 0
    saved = dict(np.load(options.checkpoint if resuming else options.start_from))
    step = int(saved.pop("step"))
    network.load_state_dict({name: torch.from_numpy(value) for name, value in saved.items()})
    return network, step if resuming else 0


def train(
    network: nn.Module,
    done: int,
    options: argparse.Namespace,
    next_loss: Callable[[], Tensor],
    report: Callable[[], str],
    every: int = 1000,
    decay: float = USUAL_DECAY,
) -> None:
    """Muon on hidden matrices and AdamW on the rest; the rate warms up, holds, then falls to nothing."""
    hidden = {name for name, weights in network.named_parameters() if weights.ndim == 2 and "output" not in name}
    matrices = [weights for name, weights in network.named_parameters() if name in hidden]
    others = [weights for name, weights in network.named_parameters() if name not in hidden]
    optimisers = [
        torch.optim.Muon(matrices, weight_decay=decay, ns_steps=4, adjust_lr_fn="match_rms_adamw"),
        torch.optim.AdamW(others, weight_decay=0.0, fused=True),
    ]
    started, losses = time.monotonic(), []
    for step in range(done + 1, (options.stop_at or options.steps) + 1):
        network.train()
        with torch.autocast("cpu", torch.bfloat16):
            loss = next_loss()
        loss.backward()
        nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        for optimiser in optimisers:
            warmth = min((step - done) / 100, 1, (1 - step / options.steps) / 0.7 + 0.005)
            optimiser.param_groups[0]["lr"] = options.rate * warmth
            optimiser.step()
            optimiser.zero_grad()
        losses.append(loss.item())
        if step % every == 0 or step in (options.stop_at, options.steps):
            save(network, step, options.checkpoint)
            if options.keep_checkpoints:
                save(network, step, options.checkpoint.with_suffix(f".{step}.npz"))
            network.eval()
            with torch.no_grad():
                minutes = (time.monotonic() - started) / 60
                print(f"step {step} {minutes:.1f} min loss {np.mean(losses):.4f} {report()}", flush=True)
            losses.clear()


def save(network: nn.Module, step: int, path: Path) -> None:
    """Writes a checkpoint whole or not at all."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_suffix(".partial.npz")
    weights = {name: value.numpy() for name, value in network.state_dict().items()}
    np.savez(partial, allow_pickle=False, step=step, **weights)
    partial.replace(path)


def export(module: nn.Module, inputs: dict[str, Tensor], free_axis: int, outputs: list[str], path: Path) -> None:
    """Write ONNX in which every input and output may have any length along `free_axis`."""
    path.parent.mkdir(parents=True, exist_ok=True)
    axes = {name: {free_axis: f"{name}_count"} for name in [*inputs, *outputs]}
    with warnings.catch_warnings(action="ignore"):  # the tracing exporter is deprecated, but keeps LSTMs whole
        torch.onnx.export(
            module.eval(), tuple(inputs.values()), str(path), input_names=list(inputs), output_names=outputs,
            dynamic_axes=axes, dynamo=False, opset_version=17,
        )  # fmt: skip
