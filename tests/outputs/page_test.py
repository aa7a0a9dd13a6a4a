"""Opens the pages that --html writes in headless Chromium, and uses them as a reader would."""

import json
import os
import re
import shutil
import unittest
from typing import Any, ClassVar
from urllib.parse import unquote

from outputs import EXAMPLES, HOSTILE, PROGRAMS, REPORTS, VALIDATOR, Outputs, OutputTest
from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.remote.webelement import WebElement

FLAGS = (
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--window-size=1400,900",
)
# No fix here may depend on how fast the machine is.
PATIENT = {"check": ["--fix-time", "300"], "relax": []}
MANIFEST = '[package]\nname = "tally"\nversion = "0.1.0"\nedition = "2021"\n'

# For each arrow of a kind, the numbers of the steps whose edges it touches on the screen.
ARROW_ENDS = """
const steps = [...document.querySelectorAll('.step')];
const stepAt = (path, length) => {
  const {x, y} = path.getPointAtLength(length).matrixTransform(path.getScreenCTM());
  const step = steps.find((step) => {
    const box = step.getBoundingClientRect();
    return box.top <= y && y <= box.bottom && box.left - 8 <= x && x <= box.right + 8;
  });
  return Number(step?.querySelector('.ordinal')?.textContent ?? 0);
};
return [...document.querySelectorAll(`.arrows ${arguments[0]} .shaft`)].map(
  (path) => [stepAt(path, 0), stepAt(path, path.getTotalLength())]);
"""
IS_IN_VIEW = """
const node = document.querySelector(arguments[0]);
const {x, y, height} = node.getBoundingClientRect();
return node.contains(document.elementFromPoint(x + 20, y + height / 2));
"""


def find_program(name: str) -> str:
    path = shutil.which(name)
    if path is None:
        raise RuntimeError(f"`{name}` is not on the PATH; install chromium and chromium-driver")
    return path


class Page(OutputTest):
    browser: ClassVar[webdriver.Chrome]

    @classmethod
    def setUpClass(cls) -> None:
        options = webdriver.ChromeOptions()
        options.binary_location = find_program("chromium")
        # Chromium has no sandbox for root, and refuses to start unless that is acknowledged.
        for flag in FLAGS + (("--no-sandbox",) if os.geteuid() == 0 else ()):
            options.add_argument(flag)
        cls.browser = webdriver.Chrome(
            service=Service(find_program("chromedriver")), options=options
        )
        cls.addClassCleanup(cls.browser.quit)

    def tearDown(self) -> None:
        # That has each exception, and each attempt to load anything.
        self.assertEqual(self.browser.get_log("browser"), [])

    def open(self, outputs: Outputs) -> dict[str, Any]:
        self.browser.get(outputs.page.as_uri())
        return outputs.result

    def find(self, selector: str) -> WebElement:
        return self.browser.find_element("css selector", selector)

    def texts(self, selector: str) -> list[str]:
        script = "return [...document.querySelectorAll(arguments[0])].map((n) => n.textContent)"
        return list(self.browser.execute_script(script, selector))

    def arrows(self, selector: str) -> set[tuple[int, int]]:
        return {(start, end) for start, end in self.browser.execute_script(ARROW_ENDS, selector)}

    def is_in_view(self, selector: str) -> bool:
        return bool(self.browser.execute_script(IS_IN_VIEW, selector))

    def press(self, *keys: str) -> None:
        self.find("body").send_keys(*keys)

    def assert_at(self, number: int, source: str) -> None:
        self.assertEqual(self.texts(".step.selected .ordinal"), [str(number)])
        self.assertIn(source, self.find(".line.current").text)
        self.assertTrue(self.is_in_view(".step.selected") and self.is_in_view(".line.current"))

    def test_a_race_is_drawn_and_can_be_stepped_through(self) -> None:
        outputs = self.check(self.copy(EXAMPLES / "mailbox.c"))
        (self.folder / "mailbox.c").unlink()
        self.open(outputs)
        self.assertEqual(self.texts(".lane"), ["T0 main", "T1 post"])
        self.assertEqual(self.texts(".step.primary .ordinal"), ["2", "5"])
        self.assertEqual(self.arrows(".conflict"), {(2, 5)})
        self.assertEqual(self.arrows(".reads-from"), {(3, 4)})
        self.assertEqual(self.arrows(".synchronises"), set())
        self.assertEqual(self.texts(".step.past .ordinal"), ["1", "4"])
        self.assertEqual(self.texts(".added mark"), ["memory_order_release"])
        self.assert_at(5, "assert(box.letter == 42)")
        for keys, number, source in (
            ([Keys.UP], 4, "atomic_load_explicit"),
            (["s"], 3, "memory_order_relaxed"),
            ([Keys.HOME, Keys.UP], 1, "pthread_create"),
            ([Keys.SHIFT, Keys.DOWN], 4, "atomic_load_explicit"),
            ([Keys.END, "n"], 2, "box.letter = 42"),
        ):
            self.press(*keys)
            self.assert_at(number, source)
        self.find(".advice .citation").click()
        self.assert_at(4, "atomic_load_explicit")
        self.find("button.number").click()
        self.assert_at(2, "box.letter = 42")

    def test_arrows_agree_with_the_trace(self) -> None:
        compared = 0
        for source in (
            *("relaxed_refcount.c", "failed_exchange.c", "lost_update.c", "unguarded_slot.c"),
            *("lock_cycle.c", "endless_spin.c", "use_after_free.c", "long_trace.c"),
            *("stale_read.c", "relaxed_flag.c"),
        ):
            with self.subTest(source):
                (finding,) = self.open(self.check(REPORTS / source))["findings"]
                lines = finding["story"]["lines"]
                self.assertEqual(len(self.texts(".ordinal")), len(lines))
                told = {
                    (int(match[1]), line["number"])
                    for line in lines
                    if (match := re.search(r", from \((\d+)\)", line["text"]))
                }
                self.assertLessEqual(told, self.arrows(":is(.reads-from, .synchronises, .plain)"))
                compared += len(told)
        self.assertGreaterEqual(compared, 5)

    def test_library_steps_are_folded(self) -> None:
        self.open(self.check(EXAMPLES / "lost_wakeup.cpp"))
        folded = self.texts(".step")
        self.assertIn("~jthread", self.find(".step.folded").text)
        self.find(".step.folded").click()
        self.press(Keys.ENTER)
        self.assertGreater(len(self.texts(".step")), len(folded))
        self.assertEqual(self.texts(".step.folded"), [])
        self.press("l")
        self.assertEqual(self.texts(".step"), folded)

    def test_two_thousand_events(self) -> None:
        (finding,) = self.open(self.check(PROGRAMS / "long.c"))["findings"]
        self.assertGreater(len(self.texts(".step")), 2000)
        self.assertEqual(len(self.texts(".arrows .synchronises")), 1001)
        self.assertTrue(self.is_in_view(".step.selected"))
        self.press(Keys.HOME, Keys.PAGE_DOWN, "j")
        self.assertRegex(self.find(".counter").text, r"^22 of 2,0\d\d$")
        self.assertTrue(self.is_in_view(".step.selected"))
        # The note's writer has seen each turn.
        self.press("n")
        self.assertIn("note = 1", self.find(".step.selected").text)
        self.assertEqual(len(self.texts(".step.past")), 3 + 2 * 1002)
        self.press("e")
        self.assertEqual(len(self.texts(".step")), len(finding["story"]["lines"]))
        self.assertIn("note = 1", self.find(".step.selected").text)
        later, earlier = (label["story_line"] for label in finding["labels"])
        self.assertEqual(self.arrows(".conflict"), {(earlier, later)})

    def test_light_and_dark(self) -> None:
        def is_dark() -> bool:
            ink, ground = (
                sum(map(int, re.findall(r"\d+", self.find("body").value_of_css_property(name))[:3]))
                for name in ("color", "background-color")
            )
            self.assertGreater(abs(ink - ground), 500)
            return ink > ground

        outputs = self.check(EXAMPLES / "mailbox.c")
        for scheme in ("dark", "light"):
            features = [{"name": "prefers-color-scheme", "value": scheme}]
            self.browser.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": features})
            self.open(outputs)
            self.assertEqual(is_dark(), scheme == "dark")
            self.find("header button").click()
            self.assertEqual(is_dark(), scheme != "dark")

    def test_text_stays_text(self) -> None:
        name = self.write_hostile()
        self.open(self.check(name))
        self.assertIn(name, self.browser.title)
        self.assertIn(HOSTILE, self.find("h1").text)
        self.assertIn("// " + HOSTILE, self.texts(".comment"))
        self.assertIn(HOSTILE + "\\u{1b}[31m", self.texts("pre")[0])
        self.assertEqual(self.texts("img"), [])

    def test_results_without_an_execution(self) -> None:
        broken = self.write("a.c", "int main(void) { return x; }\n")
        for arguments, code, saying in (
            ([broken], 2, "undeclared identifier"),
            ([str(EXAMPLES / "store_buffering.litmus")], 0, "Sometimes"),
            ([str(EXAMPLES / "choices.c"), "--max-executions", "1"], 3, "INCOMPLETE"),
        ):
            result = self.open(self.check(*arguments, code=code))
            self.assertEqual(self.find("header .badge").text, result["verdict"])
            self.assertIn(saying, self.find("main").text)

    def test_cycle_of_a_program_that_is_not_robust(self) -> None:
        for source in (
            REPORTS / "store_buffering.c",
            EXAMPLES / "store_buffering.litmus",
            EXAMPLES / "peterson.tpl",
        ):
            (finding,) = self.open(self.outputs("heddle", "robust", source, code=1))["findings"]
            links = {(link["from"], link["to"]) for link in finding["cycle"]}
            self.assertGreaterEqual(len(links), 4)
            self.assertEqual(self.arrows(".cycle"), links)
            relations = [link["relation"] for link in finding["cycle"]]
            self.assertEqual(self.texts(".arrows text"), relations)
            self.assertTrue(self.texts(".step.selected .remark"))

    def test_history_of_a_data_structure(self) -> None:
        self.open(self.outputs("heddle", "lin", PROGRAMS / "careless_set.c", code=1))
        bars = self.browser.find_elements("css selector", ".call")
        self.assertEqual([bar.text for bar in bars], ["insert(0)", "insert(1)"])
        starts, ends = zip(
            *((bar.rect["x"], bar.rect["x"] + bar.rect["width"]) for bar in bars), strict=True
        )
        self.assertLess(max(starts), min(ends), "only calls that overlap can lose an id")
        self.assertIn("insert", self.find(".line.current").text)
        bars[1].click()
        self.assertIn("call insert(1)", self.find(".step.selected").text)

    def test_chart_of_a_protocol(self) -> None:
        outputs = self.outputs(os.environ["PROTOCOL"], "--bug", code=1)
        chart = self.open(outputs)["findings"][0]["chart"]
        self.assertEqual(self.texts(".lane b"), chart["processes"])
        steps = list(enumerate(chart["steps"], 1))
        messages = {(step["cause"] + 1, n) for n, step in steps if step["kind"] == "receive"}
        self.assertTrue(messages)
        self.assertEqual(self.arrows(".message"), messages)
        self.assertIn("decide alike", self.find(".step.primary.selected").text)
        (result,) = outputs.sarif["results"]
        self.assertGreater(len(result["codeFlows"][0]["threadFlows"][0]["locations"]), 2)

    def test_the_saved_patch_of_a_fix_or_a_relaxation_applies(self) -> None:
        for command, source, code, order in (
            ("check", EXAMPLES / "mailbox.c", 1, "memory_order_release"),
            ("relax", PROGRAMS / "cautious.c", 0, "memory_order_relaxed"),
        ):
            name = self.copy(source)
            self.open(self.outputs("heddle", command, name, *PATIENT[command], code=code))
            self.assertEqual(self.find(".badge.small").text, "verified")
            self.assertEqual(self.texts(".added mark"), [order])
            address = self.find("a[download]").get_attribute("href")
            self.write("saved.patch", unquote(address.partition(",")[2]))
            self.execute("git", "apply", "saved.patch", code=0)
            self.assertNotEqual((self.folder / name).read_text(), source.read_text())
            self.check(name, code=0)

    def test_index_of_a_crate(self) -> None:
        self.write("Cargo.toml", MANIFEST)
        self.write("src/lib.rs", (PROGRAMS / "tally.rs").read_text())
        outputs = self.outputs("cargo", "heddle", "--offline", "--timeout", "300", code=1)
        self.assertEqual(outputs.junit.attrib["skipped"], "1")
        self.assertEqual(len(outputs.sarif["results"]), 1)
        self.open(outputs)
        self.assertEqual(self.texts("td.name"), ["loses_an_update", "adds", "panics", "waits"])
        self.assertEqual(self.texts("td .badge"), ["assertion", "ok", "ok", "skipped"])
        self.find("input").send_keys("pan")
        self.assertEqual(self.texts("tr:not([hidden]) .name"), ["panics"])
        self.find(".tallies button").click()
        self.browser.implicitly_wait(60)  # a new address takes effect a moment later
        self.find("tr:not([hidden]) a").click()
        self.assertIn("assert_eq!", self.find(".line.current").text)
        self.assertTrue(self.arrows(".thread"))
        self.press(Keys.ESCAPE)
        self.assertIn("loses_an_update", self.find("table").text)

        listing = self.execute("cargo", "heddle", "--no-run", "--format", "json", code=0)
        VALIDATOR.validate(json.loads(listing.stdout))
        refusal = self.execute("cargo", "heddle", "--no-run", "--junit", "r.xml", code=2)
        self.assertIn("check nothing", refusal.stderr)


if __name__ == "__main__":
    unittest.main()
