"""What is around every screen: the keyboard, the themes, sound and the desktop."""

import threading

import numpy as np
import pygame
import pytest

from qarcade.ui.dialogs.basic import Picker
from qarcade.ui.kit import display, sounds, theme
from qarcade.ui.kit.canvas import Canvas
from qarcade.ui.kit.moments import BURSTS, Moment
from qarcade.ui.renderers import LOOKS
from tests.driver import Driver


def test_the_arrows_and_enter_start_a_game_from_the_menu(app):
    plain = app.pixels()
    app.key(pygame.K_DOWN)
    assert (app.pixels() != plain).any()
    app.tab_to("Watch it learn")
    app.key(pygame.K_RIGHT)
    app.key(pygame.K_RETURN)
    assert app.screen.session.setup.game.name == "treasure"


def test_tab_reaches_every_control_and_works_each_kind(app):
    app.start("trail")
    app.tab_to("Pause")
    app.key(pygame.K_RETURN)
    assert (app.screen.paused, app.focused) == (True, "Resume")
    regions = app.window.front.regions
    wanted = {r.name for r in regions if r.on_click or r.on_press or r.on_drag}
    reached = set()
    for _ in regions:
        app.key(pygame.K_TAB)
        reached.add(app.focused)
    assert reached == wanted
    app.tab_to("speed")
    speed = app.worker.speed
    app.key(pygame.K_RIGHT)
    assert app.worker.speed > speed


def test_the_arrows_scroll_through_a_long_list(app):
    picked = []
    app.shell.show(Picker("Many", {f"n{n}": "" for n in range(30)}, "", picked.append))
    app.settle()
    while app.focused != "Cancel":
        last = app.focused
        app.key(pygame.K_DOWN)
    app.key(pygame.K_UP)
    app.key(pygame.K_RETURN)
    assert picked == [last] == ["n29"]


def test_shortcuts_work_on_azerty_and_russian_keyboards(app):
    app.start("trail")
    app.click("speed", across=0.3)
    speed = app.worker.speed
    app.key(pygame.K_6, unicode="-", scancode=pygame.KSCAN_6)
    assert app.worker.speed < speed
    app.key(ord("р"), unicode="р", scancode=pygame.KSCAN_H)
    app.key(pygame.K_AMPERSAND, unicode="&", scancode=pygame.KSCAN_1)
    assert app.screen.play.human.episode.world.steps == 1
    app.key(ord("ы"), pygame.KMOD_LCTRL, scancode=pygame.KSCAN_S)
    assert app.dialog.title.startswith("Save")


def test_options_show_at_once_and_are_remembered(tmp_path):
    first = Driver(tmp_path)
    dark, width = first.pixels()[2, 2], first.window.front.width_of("Lessons")
    first.click("Options")
    for option in ("Light theme", "Larger text", "Mute", "Full screen"):
        first.click(option)
    first.window.close()
    second = Driver(tmp_path)
    assert dark.max() < 40 < 200 < second.pixels()[2, 2].min()
    assert second.window.front.width_of("Lessons") > 1.1 * width
    assert second.shell.preferences.is_on("mute")
    assert second.window.window.size == pygame.display.get_desktop_sizes()[0]
    second.window.close()


@pytest.mark.parametrize("text", ["", "[1]", '{"light": "no"}', "\xff{"])
def test_damaged_preferences_are_no_obstacle(tmp_path, text):
    (tmp_path / ".preferences.json").write_text(text, encoding="latin-1")
    app = Driver(tmp_path)
    assert not app.window.front.light
    app.window.close()


@pytest.mark.parametrize("light", [False, True])
def test_text_has_the_contrast_that_wcag_asks(light):
    def luminance(colour):
        shares = np.array(theme.shade_of(colour, light)) / 255
        linear = np.where(shares <= 0.04045, shares / 12.92, ((shares + 0.055) / 1.055) ** 2.4)
        return linear @ (0.2126, 0.7152, 0.0722) + 0.05

    inks = [theme.TEXT, theme.MUTED, theme.GOOD, theme.BAD, theme.GOLD, *theme.ACCENTS.values()]
    for ink in inks:
        for paper in (theme.BACKGROUND, theme.PANEL):
            dimmer, brighter = sorted(map(luminance, (ink, paper)))
            assert brighter / dimmer >= 4.5, ink


def test_a_tint_covers_its_area_evenly_and_nothing_else():
    canvas = Canvas(pygame.Surface((50, 120)), 1)
    canvas.tint(pygame.FRect(5, 7, 30, 101), (255, 255, 255), 0.4)
    red = pygame.surfarray.array_red(canvas.surface)
    assert np.count_nonzero(red) == np.count_nonzero(red[5:35, 7:108] == 102) == 30 * 101


def test_larger_text_never_cuts_what_fitted():
    def drawn(zoom):
        canvas = Canvas(pygame.Surface((400, 30)), 1)
        area = canvas.area.move_to(
            width=canvas.width_of("A sentence that only just fits its place")
        )
        canvas.text_zoom = zoom
        canvas.text("A sentence that only just fits its place", area)
        return pygame.surfarray.array3d(canvas.surface)

    assert np.array_equal(drawn(1.2), drawn(1))


@pytest.mark.parametrize(
    ("desktop", "zoom"),
    [((1280, 720), 1), ((1024, 768), 1), ((1920, 1080), 1.5), ((3840, 2160), 3)],
)
def test_the_title_bar_is_on_the_desktop(monkeypatch, desktop, zoom):
    monkeypatch.setattr(pygame.display, "get_desktop_sizes", lambda: [desktop])
    window = display.open_display("", None)
    (width, height), least = window.size, window.minimum_size
    window.destroy()
    assert least[0] <= width <= desktop[0]
    assert least[1] <= height <= desktop[1] - 2 * 48 * zoom  # centred, and clear of a task bar


def test_a_click_lands_on_a_screen_of_double_density():
    class Retina:
        size = (1280, 800)

        def get_surface(self):
            return pygame.Surface((2560, 1600))

    click = pygame.Event(pygame.MOUSEBUTTONDOWN, pos=(100, 50), button=1)
    assert display.in_pixels(click, Retina()).dict == {"pos": (200, 100), "button": 1}


def test_every_moment_has_a_burst_and_a_quiet_sound_with_no_click():
    for moment in Moment:
        wave = sounds.wave_of(sounds.TUNES[moment.name.lower()])
        assert moment in BURSTS
        assert 0.02 < np.abs(wave).max() < 0.2
        assert np.abs(wave[[0, -1]]).max() < 1e-4


@pytest.mark.parametrize(("driver", "plays"), [("dummy", True), ("none at all", False)])
def test_sound_plays_only_with_a_device(monkeypatch, driver, plays):
    pygame.mixer.quit()
    monkeypatch.setenv("SDL_AUDIODRIVER", driver)
    sounds.Speaker().play("best")
    assert bool(pygame.mixer.get_init() and pygame.mixer.get_busy()) == plays


def test_a_wait_can_be_cancelled(app):
    ended, results = threading.Event(), []

    def job(report):
        try:
            while not ended.wait(0.01):
                report("Working", 0.5)
        finally:
            ended.set()

    app.shell.work("Waiting", job, results.append)
    app.until(lambda: "Cancel" in app.names())
    app.click("Cancel")
    app.until(ended.is_set)
    assert (app.dialog, results) == (None, [])


def test_closing_during_a_save_quits_once_it_is_written(app):
    written = threading.Event()
    app.shell.write("something", lambda _: written.wait(), [].append)
    for kind in (pygame.WINDOWCLOSE, pygame.QUIT):
        app.post(kind)
    app.until(lambda: app.window.is_settled)
    assert app.window.is_open
    written.set()
    app.until(lambda: not app.window.is_open)


def test_the_menu_trains_a_champion_from_nothing(app):
    app.start("snake", button="Train one")
    assert app.screen.session.setup.preset.name == next(iter(LOOKS["snake"].champions))
    assert app.worker.snapshot.steps < 100
