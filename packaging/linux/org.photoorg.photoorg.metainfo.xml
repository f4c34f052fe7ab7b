<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>org.photoorg.photoorg</id>
  <name>photoorg</name>
  <summary>See your photos as named events and trips</summary>
  <metadata_license>CC0-1.0</metadata_license>
  <project_license>GPL-3.0-or-later</project_license>
  <description>
    <p>
      Open a folder of photos and see them as a timeline of named events and trips. Find any photo by typing what,
      where or when. Correct a label by hand, and similar photos follow. Everything happens on your own computer,
      and your originals are never changed.
    </p>
  </description>
  <launchable type="desktop-id">org.photoorg.photoorg.desktop</launchable>
  <provides>
    <binary>photoorg</binary>
  </provides>
  <content_rating type="oars-1.1"/>
  <releases>
    <release version="1.0.0" date="2027-01-02"/>
  </releases>
</component>
