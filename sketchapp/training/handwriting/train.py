"""Train the handwriting network."""

from random import Random

from torch import Tensor, nn

from sketchapp.recognition.handwriting.encoding import USUAL_SPREAD, encode
from sketchapp.recognition.handwriting.explaining import wrong_share
from sketchapp.training import loop
from sketchapp.training.corpus import load_set
from sketchapp.training.handwriting.export import export
from sketchapp.training.handwriting.judging import Example, judged, scores_and_losses
from sketchapp.training.handwriting.network import HandwritingNetwork
from sketchapp.training.handwriting.real import formulas, labels_in
from sketchapp.training.handwriting.samples import Samples


def progress(network: nn.Module, examples: list[Example]) -> str:
    """The per cent of characters that are wrong, with no prior."""
    places, frames, _ = zip(*judged(network, examples), strict=True)
    return f"{100 * wrong_share(frames, [examples[at][1] for at in places]):.1f}"


def main() -> None:
    parser = loop.recipe_parser(__doc__, steps=9500)
    parser.add_argument("--harvest", action="store_true", help="these weights can read, so learn more hands with them")
    parser.add_argument("--cursive", type=float, default=1, help="multiplies the share of UNIPEN")
    options = parser.parse_args()
    network, done = loop.begin(options, HandwritingNetwork)
    favour = dict.fromkeys(("words", "lines", "characters"), options.cursive)
    samples = Samples(options.corpus, Random(options.seed + done), network if options.harvest else None, favour)
    batches = samples.batches(points=16_000)
    dev = {"notes": labels_in(load_set(options.corpus, "notes", "dev")), "maths": formulas(options.corpus, "dev")}
    tests = {name: [(encode(line.paths, USUAL_SPREAD).features, line.text) for line in dev[name]] for name in dev}

    def next_loss() -> Tensor:
        batch = next(batches)
        return scores_and_losses(network, batch)[1].sum() / sum(len(text) for _, text in batch)

    def report() -> str:
        return " ".join(f"{name} {progress(network, examples)}" for name, examples in tests.items())

    loop.train(network, done, options, next_loss, report, every=500)
    export(options.checkpoint, options.out)


if __name__ == "__main__":
    main()
