import pytest
from read.blocks import blocks
from read.samples import only


def test_restructured_text(tmp_path):
    text = """=====
Tides
=====

.. _target:

.. a comment
   on two lines

Call :func:`predict` or ``tide()``, as `the guide <http://example.org>`_ **says** [1]_.

.. versionadded:: 2.0
   :class: new

   Surges are included.

.. [1] Second edition.
"""
    document = only(tmp_path, "a.rst", text)
    assert document.title == "Tides"
    assert document.text.split("\n\n")[1:] == [
        "Call predict or tide(), as the guide says¹.",
        "Added in version 2.0: Surges are included.",
        "¹ Second edition.",
    ]


def test_blocks(tmp_path):
    text = """Pump
====

Care
----

.. |part| replace:: seal

#. Drain 10\\ :sup:`3` ml of H\\ :sub:`2`\\ O
   from 2*3*4.

   - the |part|

#. Run::

       pump --stop
         --now

port
    Where it listens.

.. note:: It is hot.

.. code-block:: python
   :linenos:

   x = `a` * 2
"""
    assert blocks(tmp_path, "a.rst", text) == [
        ("heading", 1, "Pump"),
        ("heading", 2, "Care"),
        ("item", 1, "1. Drain 10³ ml of H₂O from 2*3*4."),
        ("item", 2, "the seal"),
        ("item", 1, "2. Run:"),
        ("code", 1, "pump --stop\n  --now"),
        ("item", 1, "port: Where it listens."),
        ("paragraph", 0, "Note: It is hot."),
        ("code", 0, "x = `a` * 2"),
    ]


@pytest.mark.parametrize(
    "table",
    [
        "====  ====\nPart  Care\n====  ====\nseal  oil\n      it\nbelt  oil it\n====  ====",
        "+----+---+\n|Part|Care|\n+====+===+\n|seal|oil it|\n+----+---+\n|belt|oil it|\n+----+---+",
        "+----+----+\n|Part|Care|\n+====+====+\n|seal|oil |\n+----+it  |\n|belt|    |\n+----+----+",
        ".. list-table::\n   :header-rows: 1\n\n   * - Part\n     - Care\n   * - seal\n     - oil\n       it\n"
        "   * - belt\n     - *oil* it",
        '.. csv-table::\n   :header: Part, Care\n\n   seal, "oil it"\n   belt, oil it',
    ],
)
def test_tables(tmp_path, table):
    rows = [("row", 0, f"Part: {part}; Care: oil it") for part in ("seal", "belt")]
    assert blocks(tmp_path, "a.rst", f"{table}\n\nAfter.") == [*rows, ("paragraph", 0, "After.")]
