<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-foldstudio">
    <comment>Fold Studio project</comment>
    <sub-class-of type="application/json"/>
    <icon name="foldstudio"/>
    <glob pattern="*.foldstudio"/>
  </mime-type>
</mime-info>
