"""A page in Chromium or Firefox, used as a person uses it: with real clicks and keys."""

import os
import shutil
import sysconfig
from contextlib import contextmanager

from selenium import webdriver
from selenium.webdriver.support.wait import WebDriverWait

PROGRAMS = {
    "chromium": (["chromium", "chromium-browser"], "chromedriver"),
    "firefox": (["firefox-esr", "firefox"], "geckodriver"),
}


def programs(name):
    """The paths of a browser and its driver, or None. Selenium must not download its own."""
    browsers, driver = PROGRAMS[name]
    path = os.pathsep.join([*os.get_exec_path(), sysconfig.get_path("scripts")])
    found = next(filter(None, map(shutil.which, browsers)), None), shutil.which(driver, path=path)
    return found if all(found) else None


@contextmanager
def start(name, downloads):
    """A headless browser that saves files in a folder, and lists its pages' errors."""
    browser, program = programs(name)
    options = webdriver.ChromeOptions() if name == "chromium" else webdriver.FirefoxOptions()
    options.binary_location, options.enable_bidi = browser, True
    options.add_argument("--headless")
    if name == "chromium":
        options.add_argument("--no-sandbox")  # Its sandbox does not start as root, as in CI.
        options.add_argument("--disable-dev-shm-usage")
        options.add_experimental_option("prefs", {"download.default_directory": str(downloads)})
        driver = webdriver.Chrome(options, webdriver.ChromeService(program))
    else:
        options.set_preference("browser.download.folderList", 2)
        options.set_preference("browser.download.dir", str(downloads))
        options.set_preference("browser.download.alwaysOpenPanel", False)
        driver = webdriver.Firefox(options, webdriver.FirefoxService(program))
    with driver:
        driver.downloads, driver.errors = downloads, []
        driver.script.add_javascript_error_handler(driver.errors.append)
        driver.script.add_console_message_handler(driver.errors.append)
        yield driver


class Page:
    """An HTML file in the browser. An element is named by a CSS selector, and maybe its text."""

    def __init__(self, driver, file):
        self.driver, self.file = driver, file

    def open(self, fragment=""):
        self.driver.get("about:blank")
        self.driver.get(self.file.as_uri() + fragment)
        return self

    def resize(self, width, height):
        self.driver.browsing_context.set_viewport(
            context=self.driver.current_window_handle, viewport={"width": width, "height": height}
        )

    def run(self, script, *arguments):
        return self.driver.execute_script(script, *arguments)

    def until(self, condition):
        return WebDriverWait(self.driver, 30, 0.02).until(lambda _: condition())

    def find(self, selector, text=""):
        """The first visible element whose text starts so."""
        found = self.run(
            """return [...document.querySelectorAll(arguments[0])].find((each) =>
                each.checkVisibility() && each.textContent.trim().startsWith(arguments[1]))""",
            selector,
            text,
        )
        assert found, f"The page shows no {selector} {text}"
        return found

    def texts(self, selector):
        """Those of the visible elements, each on one line."""
        return self.run(
            r"""return [...document.querySelectorAll(arguments[0])]
                .filter((each) => each.checkVisibility())
                .map((each) => (each.innerText ?? each.textContent).replace(/\s+/g, " ").trim())""",
            selector,
        )

    def text(self, selector):
        return " ".join(filter(None, self.texts(selector)))

    def is_on_screen(self, selector, text=""):
        """Whether the element's middle is in the window, with nothing over it."""
        return self.run(
            """const { x, y, width, height } = arguments[0].getBoundingClientRect();
            const top = document.elementFromPoint(x + width / 2, y + height / 2);
            return arguments[0].contains(top)""",
            self.find(selector, text),
        )

    def click(self, selector, text=""):
        element = self.find(selector, text)
        if not self.is_on_screen(selector, text):
            self.run("arguments[0].scrollIntoView({ block: 'center', inline: 'center' })", element)
        webdriver.ActionChains(self.driver, 0).click(element).perform()

    def press(self, *keys):
        """Types into whatever has the focus."""
        webdriver.ActionChains(self.driver, 0).send_keys(*keys).perform()

    def fill(self, selector, text):
        self.click(selector)
        self.run("document.activeElement.select()")
        self.press(text or webdriver.Keys.BACKSPACE)

    def choose(self, selector, value):
        element = self.find(selector)
        if not self.is_on_screen(selector):
            self.run("arguments[0].scrollIntoView({ block: 'center', inline: 'center' })", element)
        element.find_element("css selector", f'option[value="{value}"]').click()

    def download(self, action):
        """The file that an action saves, moved beside the page."""
        folder = self.driver.downloads
        for earlier in folder.iterdir():
            earlier.unlink()
        action()

        def finished():
            files = list(folder.iterdir())
            is_whole = len(files) == 1 and files[0].suffix == ".tsv" and files[0].stat().st_size
            return is_whole and files[0]

        file = self.until(finished)
        return file.replace(self.file.with_name(file.name))
