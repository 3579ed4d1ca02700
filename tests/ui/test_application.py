import json
import subprocess
import sys


def test_a_file_that_the_system_sends_to_the_running_app_is_opened(home, tmp_path):
    """macOS does this for a double-click."""
    (home / "launched").touch()
    (tmp_path / "story.txt").write_text("A heron lands.")
    code = """if True:
        import os, sys
        from PySide6.QtGui import QFileOpenEvent
        from storyboarder.ui import application
        from storyboarder.ui.window import Window

        def send_the_file(app):
            (window,) = (widget for widget in app.topLevelWidgets() if isinstance(widget, Window))
            app.sendEvent(app, QFileOpenEvent(sys.argv[1]))
            while not window.document.board.panels:
                app.processEvents()
            print(window.document.board.story.text, flush=True)
            os._exit(0)

        application.Application.exec = send_the_file
        application.launch(None)
    """
    command = [sys.executable, "-c", code, tmp_path / "story.txt"]
    result = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert result.stdout.strip() == "A heron lands.", result.stderr


# Each of these costs the launch from 20 ms to a second. Import it in the function that first uses it.
# Pydantic loads its plugins with the first schema, which making any model's instance builds.
NOT_BY_FIRST_PAINT = """
    av chardet faiss markdown_it moderngl onnxruntime OpenGL openpyxl pypdfium2 rawpy requests scipy skimage spacy
    pydantic.plugin._loader tokenizers torch PySide6.QtMultimedia PySide6.QtNetwork storyboarder.analysis.lexicon
    storyboarder.directing.director storyboarder.drafting.drafter storyboarder.importing.reading
    storyboarder.render.stage.renderer storyboarder.stage.assembly storyboarder.stage.people.figure
""".split()


def test_the_window_is_first_painted_with_the_sample_and_without_the_heavy_modules_or_any_schema(home):
    code = """if True:
        import gc, json, os, sys, traceback
        import pydantic
        from PySide6.QtWidgets import QApplication

        def note_the_caller(*arguments, **options):
            adapters.append(traceback.format_stack()[-2])
            make_adapter(*arguments, **options)

        def paint(app):
            (window,) = (widget for widget in app.topLevelWidgets() if widget.isVisible())
            window.grab()
            panels = len(window.document.board.panels)
            print(json.dumps([panels, list(sys.modules), adapters, gc.isenabled(), app.styleSheet()]), flush=True)
            os._exit(0)

        adapters, make_adapter = [], pydantic.TypeAdapter.__init__
        pydantic.TypeAdapter.__init__, QApplication.exec = note_the_caller, paint
        from storyboarder.cli import main
        main([])
    """
    result = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, timeout=120)
    assert result.stdout, result.stderr
    panels, modules, adapters, is_collecting, style_sheet = json.loads(result.stdout)
    assert panels == 5
    assert [name for name in NOT_BY_FIRST_PAINT if name in modules] == []
    assert adapters == [], "Use `schemas.adapter_for` where the adapter is needed."
    assert is_collecting
    assert "QPushButton" in style_sheet
