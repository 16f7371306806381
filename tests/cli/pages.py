#!/usr/bin/python3
"""Opens the pages that --html writes in headless Chromium, and uses them.

Run it from the build folder. It needs Chromium, ChromeDriver and Selenium. With $SCREENSHOTS set
to a folder, it leaves a picture of each page there.
"""

import base64
import json
import os
import shutil
import struct
import subprocess
import tempfile
import unittest
from pathlib import Path

from selenium import webdriver
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By
from selenium.webdriver.support.ui import WebDriverWait

FIXTURES = Path(__file__).resolve().parents[2] / "fixtures"
PROGRAM = Path("halftexel").resolve()
FAULTY_PEER = Path(".libs/faulty-peer.so").resolve()
SPRITES = FIXTURES / "scenes/2d-sprites-xlu.task.gz"
HOSTILE = '<img src=x onerror="document.title=1"><!--<script>&amp;'


def capture(*commands):
    records = [struct.pack(f"<{3 + len(c)}I", 2, c[0] >> 24 & 63, len(c), *c) for c in commands]
    return b"RDPDUMP2" + struct.pack("<2I", 8 << 20, 4 << 20) + b"".join(records) + struct.pack("<2I", 4, 6)


# An 8x8 image: all red, then its left half blue, then its top half blue with no sync before that.
THREE_FILLS = capture(
    (0x3F100007, 0x1000), (0x2D000000, 0x20020), (0x2F300000, 0),
    (0x37000000, 0xF801F801), (0x3601C01C, 0), (0x27000000, 0),
    (0x37000000, 0x003F003F), (0x3600C01C, 0), (0x2F3000F0, 0), (0x3601C00C, 0),
)  # fmt: skip


class Pages(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        options = webdriver.ChromeOptions()
        options.binary_location = shutil.which("chromium")
        flags = "headless disable-gpu disable-quic no-first-run disable-background-networking"
        flags += " disable-component-update disable-sync window-size=1440,950"
        for flag in flags.split() + (["no-sandbox"] if os.geteuid() == 0 else []):
            options.add_argument("--" + flag)
        options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
        cls.browser = webdriver.Chrome(service=Service(shutil.which("chromedriver")), options=options)
        cls.addClassCleanup(cls.browser.quit)

    def setUp(self):
        self.folder = Path(tempfile.mkdtemp())
        self.addCleanup(shutil.rmtree, self.folder)

    def tearDown(self):
        if os.environ.get("SCREENSHOTS"):
            self.browser.save_screenshot(f"{os.environ['SCREENSHOTS']}/{self._testMethodName}.png")
        self.assertEqual(self.browser.get_log("browser"), [])  # a blocked request would be here too

    def run_command(self, status, *arguments, fault=""):
        done = subprocess.run([PROGRAM, *arguments], cwd=self.folder, capture_output=True, text=True,
                              env={**os.environ, "FAULT": fault}, check=False)  # fmt: skip
        self.assertEqual(done.returncode, status, done.stderr)
        return done.stdout

    def open_page(self, status, *arguments, fault=""):
        printed = self.run_command(status, *arguments, "--html", "page.html", fault=fault)
        self.browser.get((self.folder / "page.html").as_uri())
        self.settle()
        return printed

    def settle(self):
        self.browser.execute_async_script("setTimeout(() => requestAnimationFrame(arguments[0]), 50)")

    def all(self, selector):
        self.settle()
        return self.browser.find_elements(By.CSS_SELECTOR, selector)

    def text(self, selector):
        return "\n".join(found.get_attribute("textContent") for found in self.all(selector))

    def press(self, label):
        self.browser.find_element(By.XPATH, f"//button[text()='{label}']").click()

    def color_on_screen(self, dx, dy, pane=0):
        """At this offset from the middle of a pane."""
        script = """const [canvas, dx, dy] = arguments, {width, height} = canvas;
            return [...canvas.getContext("2d").getImageData(width / 2 + dx, height / 2 + dy, 1, 1).data]"""
        copy = "const c = document.createElement('canvas'), s = arguments[0]; c.width = s.width;"
        copy += "c.height = s.height; c.getContext('2d').drawImage(s, 0, 0); arguments[0] = c;"
        return self.browser.execute_script(copy + script, self.all(".pane canvas")[pane], dx, dy)[:3]

    def click_pane(self, dx, dy):
        canvas = self.all(".pane canvas")[0]
        ActionChains(self.browser).move_to_element_with_offset(canvas, dx, dy).click().perform()

    def test_stepping_grows_the_picture(self):
        (self.folder / "fills.rdp").write_bytes(THREE_FILLS)
        self.open_page(0, "list", "fills.rdp")
        red, blue = [255, 0, 0], [0, 0, 255]
        corners = lambda: [self.color_on_screen(dx, dy) for dy in (-40, 40) for dx in (-40, 40)]
        self.assertEqual(corners(), [blue, blue, blue, red])
        WebDriverWait(self.browser, 30).until(lambda _: "sync" in self.text(".notice"))
        ActionChains(self.browser).send_keys(Keys.ARROW_LEFT).perform()
        self.assertEqual(corners(), [blue, red, blue, red])
        self.all("nav .row")[0].click()
        self.assertEqual(corners(), [red] * 4)
        self.assertEqual(self.text(".notice"), "")

        self.click_pane(-40, -40)
        self.assertEqual(self.text(".history .number").split(), ["#4", "#7", "#9"])
        self.assertIn("no change", self.all(".history .row")[2].text)
        self.click_pane(40, 40)
        self.assertEqual(self.text(".history .number").split(), ["#4"])

    def test_frame(self):
        self.open_page(0, "list", SPRITES, "--frame", "1")
        self.assertIn("frame 1", self.text("header"))
        WebDriverWait(self.browser, 30).until(lambda _: "ObjLoadTxRect" in self.text(".details"))
        self.assertIn("SetCombine", self.text(".details"))
        self.assertGreater(self.all(".textures img")[0].get_property("naturalWidth"), 1)

        url = self.browser.execute_script("""
            const lines = document.getElementById("items").textContent.trim().split("\\n");
            const frame = readFrame(lines.map((line) => JSON.parse(line)));
            return canvasOf(pictureAfter(frame, frame.draws.at(-1))).toDataURL()""")
        (self.folder / "shown.png").write_bytes(base64.b64decode(url.split(",")[1]))
        self.run_command(0, "diff", SPRITES, "shown.png", "--frame", "1")

        self.click_pane(0, 0)
        where = self.text(".details h2").split("\n")[0].split()[-1]
        told = self.run_command(0, "explain", SPRITES, where, "--frame", "1", "--json")
        items = [json.loads(line) for line in told.splitlines()]
        touching = [f"#{item['command']['number']}" for item in items if "covered" not in item["verdict"]]
        self.assertEqual(self.text(".history .number").split(), touching)

    @unittest.skipUnless(FAULTY_PEER.exists(), "needs shared libraries")
    def test_difference(self):
        arguments = "diff", SPRITES, "--peer", FAULTY_PEER, "--frame", "0"
        self.open_page(1, *arguments, fault="filter")
        listed = self.run_command(1, *arguments, "--all", "--json", fault="filter").count('"type":"draw"')
        self.assertIn(f"{listed:,} draws at fault", self.text("nav"))
        self.assertEqual(len(self.all(".pane")), 3)
        zoom = self.text(".viewer .bar > .faint")
        number = self.all("nav .row .number")[2].text
        self.all("nav .row")[2].click()
        self.assertIn(number, self.text(".details"))
        self.assertIn("filter", self.text(".details .chip"))
        self.assertNotEqual(self.text(".viewer .bar > .faint"), zoom)
        self.press("Fit")
        self.assertEqual(self.text(".viewer .bar > .faint"), zoom)

    def test_screenshot_with_a_hostile_name(self):
        (self.folder / "<").mkdir()
        name = f"</script>{HOSTILE}.rdp"
        (self.folder / name).write_bytes(THREE_FILLS)
        (self.folder / "red.rdp").write_bytes(THREE_FILLS.replace(b"\x3f\x00\x3f\x00", b"\x01\xf8\x01\xf8"))
        self.run_command(0, "render", "red.rdp", "-o", "red.png")
        self.open_page(1, "diff", name, "red.png")
        self.assertEqual(self.text("h1"), name)
        self.assertEqual(self.browser.title, f"{name} - halftexel")
        self.assertEqual(self.all("img"), [])
        shown = [self.color_on_screen(-20, 20, pane) for pane in range(3)]
        self.assertEqual(shown, [[0, 0, 255], [255, 0, 0], [255, 0, 255]])

    def test_folder(self):
        cases = self.folder / "cases"
        shutil.copytree(FIXTURES / "rdp/copy", cases)
        cases.chmod(0o700)
        wants = sorted(cases.glob("*.want.gz"))
        shutil.copy(sorted(cases.glob("*.rdp.gz"))[0], cases / f"{HOSTILE}.rdp.gz")
        shutil.copy(wants[1], cases / f"{HOSTILE}.want.gz")
        self.open_page(1, "verify", "cases")
        self.assertIn(f"{len(wants)} passed", self.text("header"))
        self.assertEqual(self.text(".card b"), f"{HOSTILE}.rdp.gz")
        self.assertEqual(len(self.all("img")), 3)
        self.all(".card")[0].click()
        self.assertEqual(len(self.all("dialog .pane")), 3)
        self.press("Close")
        self.assertEqual(self.all("dialog"), [])

    @unittest.skipUnless(FAULTY_PEER.exists(), "needs shared libraries")
    def test_folder_is_grouped(self):
        self.open_page(1, "verify", FIXTURES / "s2dex/obj-rect", "--peer", FAULTY_PEER, fault="fetch")
        self.assertIn("fetch", self.text("main h2"))
        self.assertGreater(len(self.all(".groups h3")), 1)


if __name__ == "__main__":
    unittest.main()
