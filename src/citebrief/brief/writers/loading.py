"""From a model's name to a writer."""

from contextlib import suppress
from threading import Thread

from citebrief.brief.options import BriefOptions, is_url
from citebrief.brief.verify.entailment import Verifier
from citebrief.brief.writers.excerpts import Drafter
from citebrief.brief.writers.instructed import InstructedDrafter
from citebrief.brief.writers.rsa import RsaDrafter
from citebrief.brief.writers.server import ServerDrafter
from citebrief.brief.writers.writing import Writer
from citebrief.errors import CitebriefError
from citebrief.neural.chat import load_chat
from citebrief.neural.converted import INSTRUCTED, best_kernel, is_converted, writer_type
from citebrief.neural.nli import load_entailment_model
from citebrief.neural.reranker import load_reranker
from citebrief.neural.summarizer import load_summarizer
from citebrief.progress import Progress, silent


def load_writer(
    model: str | None = None, server_model: str | None = None, device: str = "cpu", progress: Progress = silent
) -> Writer:
    """The default model, a Llama-type or BART checkpoint by hub name or folder, or the URL of a server."""
    name, destination = model or INSTRUCTED, None
    drafter: Drafter
    if is_url(name):
        drafter = ServerDrafter(name, server_model)
        destination = drafter.address
    elif writer_type(name, best_kernel(device)) == "bart":
        drafter = RsaDrafter(load_summarizer(name, progress, device))
    else:
        drafter = InstructedDrafter(load_chat(name, progress, device))
    verifier = Verifier(load_entailment_model(progress, device))
    return Writer(drafter, verifier, load_reranker(progress, device), destination)


def load_ahead(options: BriefOptions) -> None:
    """Starts on an instructed model that is on disk, with the core that finding the evidence leaves idle."""
    name = options.model or INSTRUCTED

    def load() -> None:
        with suppress(CitebriefError, OSError):  # whoever needs the model meets the error again
            load_chat(name, silent, options.device)

    if options.writes and not is_url(name) and is_converted(name, "llama", best_kernel(options.device)):
        Thread(target=load, daemon=True).start()
