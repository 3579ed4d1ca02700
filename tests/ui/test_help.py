import re
import subprocess
import sys

from PySide6.QtCore import QUrl

from storyboarder.paths import MANUAL
from storyboarder.ui.dialogs.manual import Manual


def test_the_manual_lists_every_page_and_its_links_lead_to_their_headings(user):
    user.choose("Help", "Keyboard Shortcuts")
    manual = user.window.findChild(Manual)
    assert manual.page.toPlainText().startswith("Shortcuts")
    assert manual.pages.count() == len(list(MANUAL.glob("*.md")))
    texts = (page.read_text("utf-8") for page in MANUAL.glob("*.md"))
    for link in {link for text in texts for link in re.findall(r"\]\(([\w-]+\.md#[\w-]+)\)", text)}:
        manual.page.anchorClicked.emit(QUrl(link))
        assert f'name="{link.partition("#")[2]}"' in manual.page.toHtml(), link


def test_a_search_narrows_the_pages_and_selects_the_words(user):
    user.choose("Help", "Manual")
    manual = user.window.findChild(Manual)
    manual.search.setText("APPLICATION_ID")
    shown = [manual.pages.item(row).text() for row in range(manual.pages.count()) if not manual.pages.isRowHidden(row)]
    assert (shown, manual.page.textCursor().selectedText()) == (["The board file"], "application_id")


def test_an_error_reaches_the_log_that_about_names(user):
    said = []
    user.answer(lambda dialog: (said.append(dialog.details.text()), dialog.reject()))
    user.choose("Help", "About Storyboarder")
    script = "from storyboarder.ui.log import start_log; start_log(); raise KeyError('lost')"
    assert "KeyError" in subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stderr
    with open(f"{said[0].rpartition('Log: ')[2]}/window.log") as log:
        assert "KeyError: 'lost'" in log.read()
