"""The cost of a run's report: building it, its size, and opening and searching it in Chromium.

python benchmarks/report.py RUN
"""

import argparse
import resource
import shutil
import tempfile
import time
from pathlib import Path

from selenium import webdriver

from discproj_spark.analysis.run import Run
from discproj_spark.report.page import render_report


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("run", type=Run)
    run = parser.parse_args().run
    print(f"{run.column('SELECT count(*) FROM pairs')[0]:,} pairs")

    started, cpu = time.perf_counter(), time.process_time()
    html = render_report(run.folder, run.description).encode()
    wall, cpu = time.perf_counter() - started, time.process_time() - cpu
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e3
    print(f"build: {wall:.1f} s, {cpu:.1f} CPU-s, {peak:.0f} MB of memory")
    print(f"size: {len(html) / 1e6:.1f} MB")

    options = webdriver.ChromeOptions()
    for argument in ("--headless", "--no-sandbox"):
        options.add_argument(argument)
    service = webdriver.ChromeService(shutil.which("chromedriver") or "chromedriver")
    with tempfile.TemporaryDirectory() as folder, webdriver.Chrome(options, service) as browser:
        (file := Path(folder, "report.html")).write_bytes(html)
        browser.execute_cdp_cmd("Performance.enable", {"timeDomain": "threadTicks"})
        steps = {
            "open": lambda: browser.get(file.as_uri()),
            "first search": lambda: browser.find_element(value="q").send_keys("a"),
            "next search": lambda: browser.find_element(value="q").send_keys("l"),
        }
        before = 0.0
        for name, step in steps.items():
            started = time.perf_counter()
            step()
            browser.execute_async_script("requestAnimationFrame(arguments[0])")
            wall = time.perf_counter() - started
            metrics = browser.execute_cdp_cmd("Performance.getMetrics", {})["metrics"]
            cpu = next(each["value"] for each in metrics if each["name"] == "TaskDuration")
            print(f"{name}: {wall:.2f} s, {cpu - before:.2f} CPU-s on the page's thread")
            before = cpu


if __name__ == "__main__":
    main()
