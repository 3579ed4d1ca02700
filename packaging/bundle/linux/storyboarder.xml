<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-storyboarder">
    <comment>Storyboard</comment>
    <sub-class-of type="application/vnd.sqlite3"/>
    <icon name="storyboarder"/>
    <glob pattern="*.sbrd"/>
  </mime-type>
</mime-info>
