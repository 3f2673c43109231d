"""Time the laboratory in the browser: frames, controls, a full room, and memory."""

import argparse
import asyncio
import statistics
import time

from timing import row
from viewers import LightViewer, browsing, cpu_seconds, serving

MODEL = "window.Bokeh?.documents?.[0]?.get_model_by_name"
FRAMES = f"({MODEL}('frames')?.wanted ?? 0)"
SCENES = ("Learning from surprise", "One-trial learning", "With spikes")

# From a control's change in the browser to the painting of the frame that answers it.
RESPONSE = f"""async ([control, value]) => {{
  const models = [...Bokeh.documents[0].all_models], frames = {MODEL}('frames')
  const widget = models.find((x) => x.css_classes?.includes(control))
  const before = frames.frame, started = performance.now()
  widget[widget.labels ? "active" : "value"] = value
  while (frames.frame == before) await new Promise(requestAnimationFrame)
  await new Promise(requestAnimationFrame)
  return performance.now() - started
}}"""
CONTROLS = {
    "a lesion": ("place_lost", (0.1, 0.2, 0.3, 0.4, 0)),
    "an overlay": ("overlay", (2, 3, 4, 0, 1)),
    "a learning rate": ("actor_rate", (0.11, 0.12, 0.13, 0.14, 0.15)),
    "the field width": ("field_width_m", (0.11, 0.12, 0.13, 0.14, 0.15)),
    "the model": ("model", (0, 1, 0, 1)),
}


async def press(page, name):
    await page.get_by_role("button", name=name, exact=True).click()


async def frame_rate(page, seconds=5):
    before = await page.evaluate(FRAMES)
    await asyncio.sleep(seconds)
    return (await page.evaluate(FRAMES) - before) / seconds


async def response_rows(page, company):
    """Paused, so that the next frame is the one that the control causes."""
    await press(page, "Pause")
    for name, (control, values) in CONTROLS.items():
        times = []
        for value in values:
            await asyncio.sleep(0.5)
            times.append(await page.evaluate(RESPONSE, [control, value]))
        row(f"{company}: {name}", f"{statistics.median(times):.0f} ms (slowest {max(times):.0f})")
    await press(page, "Play")


async def alone(address):
    async with browsing(address, 1920, 1080) as page:
        await page.wait_for_function(f"{FRAMES} > 10")
        for scene in SCENES:
            await press(page, scene)
            await asyncio.sleep(2)
            row(f"One viewer, 1920 x 1080: {scene}", f"{await frame_rate(page):.1f} frames/s")
        await response_rows(page, "One viewer, spiking")
        await press(page, SCENES[1])
        await response_rows(page, "One viewer, rate")


async def lessons(address):
    async with browsing(f"{address}lessons", 1366, 768) as page:
        for lesson in ("Foraging", "T-maze", "Water maze"):
            await press(page, lesson)
            await page.locator(".state .bk-clearfix:empty").wait_for(state="attached")
            await asyncio.sleep(0.5)
            before = await page.locator(".figure img").get_attribute("src")
            started = time.perf_counter()
            await page.locator(".critic_rate .noUi-handle").press("ArrowRight")
            while await page.locator(".figure img").get_attribute("src") == before:
                await asyncio.sleep(0.05)
            row(f"A lesson is redrawn: {lesson}", f"{time.perf_counter() - started:.1f} s")


async def full_room(address, server, viewers):
    """One real browser. The others cost the server as much, and this machine's cores less."""
    megabytes = [server.memory_info().rss / 2**20]
    for visit in range(3):
        others = [await LightViewer().open(address) for _ in range(viewers - 1)]
        for number, viewer in enumerate(others):
            viewer.stage(number % 6)
        await asyncio.sleep(5)
        if visit == 0:
            await in_company(address, server, others)
        megabytes.append(server.memory_info().rss / 2**20)
        for viewer in others:
            viewer.close()
        await asyncio.sleep(20)
    shown = ", ".join(f"{x:.0f}" for x in megabytes)
    row("Server's memory: empty, then with three roomfuls in turn", f"{shown} MB")


async def in_company(address, server, others):
    room = f"{len(others) + 1} viewers"
    async with browsing(address, 1366, 768) as page:
        await page.wait_for_function(f"{FRAMES} > 10")
        for viewer in others:
            viewer.press("new")
            viewer.set("speed", "value", 5)
        before, used = [viewer.frames for viewer in others], cpu_seconds(server)
        row(f"{room}: the browser", f"{await frame_rate(page, 10):.1f} frames/s")
        rates = [(viewer.frames - then) / 10 for viewer, then in zip(others, before, strict=True)]
        row(f"{room}: the others", f"{min(rates):.1f} to {max(rates):.1f} frames/s")
        row(f"{room}: server's load", f"{(cpu_seconds(server) - used) / 10:.0%} of a core")
        row(f"{room}: different rats", len({viewer.words[2] for viewer in others}) + 1)
        await press(page, SCENES[1])
        await response_rows(page, room)


async def long_play(address, server, minutes):
    """A new scene each half minute, and a learning rate that never repeats."""
    viewer, megabytes = await LightViewer().open(address), []
    for turn in range(2 * minutes):
        viewer.stage(turn % 6)
        await asyncio.sleep(15)
        viewer.set("actor_rate", "value", 0.2 + turn / 10_000)
        await asyncio.sleep(15)
        megabytes.append(server.memory_info().rss / 2**20)
    viewer.close()
    shown = ", ".join(f"{x:.0f}" for x in megabytes[:: -max(1, minutes // 3)][::-1])
    row(f"Server's memory through {minutes} minutes and {viewer.frames:,} frames", f"{shown} MB")


async def main(options):
    async with serving() as (address, server):
        if options.play:
            return await long_play(address, server, options.play)
        await alone(address)
        await lessons(address)
        await full_room(address, server, options.viewers)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--viewers", type=int, default=30)
    parser.add_argument("--play", type=int, metavar="MINUTES", help="only watch memory, so long")
    asyncio.run(main(parser.parse_args()))
