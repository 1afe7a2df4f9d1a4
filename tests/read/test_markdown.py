import pytest
from read.blocks import blocks, headings_over
from read.samples import only, paragraphs


def test_markdown(tmp_path):
    text = """---
title: "Tide tables"
date: 2021-03-04
---
# Tides
Read the *spring* [tables](http://example.org) as `List<Tide>` or Map<Port>,
not ~~weekly~~ <b>daily</b>.[^1] ![badge](b.png)

- [x] high water
  - at noon

| Port | Range |
|---|---|
| Hull | 7 m |

<details><summary>More</summary>Neap tides are lower.</details>

[^1]: Or hourly.
"""
    document = only(tmp_path, "a.md", text)
    assert (document.title, document.metadata) == ("Tide tables", {"date": "2021-03-04"})
    assert document.text.split("\n\n") == [
        "Tides",
        "Read the spring tables as List<Tide> or Map<Port>, not daily.¹",
        "☒ high water",
        "at noon",
        "Port: Hull; Range: 7 m",
        "More",
        "Neap tides are lower.",
        "¹ Or hourly.",
    ]


def test_markdown_between_two_rules_is_not_front_matter(tmp_path):
    text = "---\n# Notice\n\nThe pool is shut.\n\n---\nSorry."
    assert paragraphs(tmp_path, "a.md", text) == ["Notice", "The pool is shut.", "Sorry."]


def test_blocks(tmp_path):
    text = """# Pump

**Daily care**

3. Stop it:

   ```sh
   pump <id> &&
     wait
   ```
4. Check
   - [ ] the seal

> [!TIP]
> Wear gloves.

!!! warning "Hot"

    Let it cool.

port
: Where it listens.
"""
    assert blocks(tmp_path, "a.md", text) == [
        ("heading", 1, "Pump"),
        ("heading", 7, "Daily care"),
        ("item", 1, "3. Stop it:"),
        ("code", 1, "pump <id> &&\n  wait"),
        ("item", 1, "4. Check"),
        ("item", 2, "☐ the seal"),
        ("paragraph", 0, "Tip: Wear gloves."),
        ("paragraph", 0, "Hot: Let it cool."),
        ("item", 1, "port: Where it listens."),
    ]


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        *((text, text) for text in ("It is 2*3*4 m.", "So x**2 + y**2 = 1.", "Take a*b*c.", "Wait 5~10, then 20~30.")),
        ("It is *very* **un**usual.", "It is very unusual."),
        ("10<sup>6</sup> cost <s>400</s>250.", "10⁶ cost 250."),
        ("In 1982[^a][^b].\n\n[^a]:\n[^b]:", "In 1982¹,²."),
        ("One line.\nAnother.", "One line. Another."),
    ],
)
def test_exact_values(tmp_path, typed, shown):
    assert paragraphs(tmp_path, "a.md", typed)[0] == shown


def test_headings_that_lost_their_marks(tmp_path):
    text = "Adding a skill\n\nOpen the list and choose one.\n\n Removing a skill \n\nPress the bin beside it."
    assert headings_over(tmp_path, "a.md", text, "Press")[-1] == "Removing a skill"
    assert headings_over(tmp_path, "a.md", f"# Skills\n\n{text}", "Press") == ("Skills",)


def test_a_list_of_links_is_no_menu(tmp_path):
    assert paragraphs(tmp_path, "a.md", "- [Tides](a)\n- [Winds](b)") == ["Tides", "Winds"]
