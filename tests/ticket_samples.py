"""Short support tickets on known subjects, in English and Spanish."""

# ruff: noqa: SIM905

import random

from citebrief import Document

SUBJECTS = {
    "billing": {
        "en": "invoice refund charge payment receipt subscription discount tax price bank".split(),
        "es": "factura reembolso cargo pago recibo suscripción descuento impuesto precio banco".split(),
    },
    "login": {
        "en": "password username token session lockout verification browser cookie code security".split(),
        "es": "contraseña usuario ficha sesión bloqueo verificación navegador galleta código seguridad".split(),
    },
    "shipping": {
        "en": "parcel courier delivery warehouse address customs box truck driver door".split(),
        "es": "paquete mensajero entrega almacén dirección aduana caja camión conductor puerta".split(),
    },
}
FRAMES = {
    "en": "There is a problem with the {} and the {} of my {}. It was about the {} or the {} in the {}.",
    "es": "Hay un problema con el {} y la {} de mi {}. Era sobre el {} o la {} en el {} que nos dieron.",
}


def tickets(each, language="en", seed=0):
    """An id is the subject, the language and a number."""
    chance = random.Random(f"{language}{seed}")
    return [
        Document(f"{subject}-{language}-{seed}-{n}", FRAMES[language].format(*chance.sample(words[language], 6)))
        for subject, words in SUBJECTS.items()
        for n in range(each)
    ]


def subject_of(doc_id):
    return doc_id.rpartition("/")[2].rpartition("#")[2].partition("-")[0]


def examples_from(documents, each):
    return {subject: [d.id for d in documents if subject_of(d.id) == subject][:each] for subject in SUBJECTS}


def write(folder, documents):
    folder.mkdir(parents=True, exist_ok=True)
    for document in documents:
        (folder / f"{document.id}.txt").write_text(document.text, "utf-8")
    return folder
