"""The verdict on screen."""

from tests.explorer.user import exploring


async def test_the_explorer_opens_on_a_line_of_it_and_resamples_only_for_the_rest(
    study, monkeypatch
):
    best = study.report("ranking").row(0, named=True)
    with monkeypatch.context() as patch:
        patch.setattr("colloc_tui.views.resampled.SettingsOfTable.__init__", None)
        async with exploring(study.path) as user:
            assert user.lines[1].endswith(f"(AP50 {best['ap50']:.1f})  4 verdict")
    async with exploring(study.path, size=(80, 24)) as user:
        await user.press("4")
        assert "For dictionary, use" in user.screen and "larger window" not in user.screen
        await user.press("j")
        assert "For wordlist, use" in user.screen
        await user.press("enter")
        assert (user.state.view.name, user.state.selection.gold) == ("curves", "wordlist")
