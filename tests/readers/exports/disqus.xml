<?xml version="1.0" encoding="utf-8"?>
<disqus xmlns="http://disqus.com" xmlns:dsq="http://disqus.com/disqus-internals">
<category dsq:id="1"><forum>town</forum><title>General</title></category>
<thread dsq:id="10"><id>bridge-story</id><link>http://example.org/bridge/</link><title>The bridge &amp;amp; its toll</title><message/><createdAt>2024-03-01T08:00:00Z</createdAt><isDeleted>false</isDeleted></thread>
<thread dsq:id="11"><id/><link>https://www.example.org/bridge?utm_source=feed</link><title>The bridge</title><isDeleted>false</isDeleted></thread>
<thread dsq:id="12"><id/><link>https://example.org/gone</link><title>Gone</title><isDeleted>true</isDeleted></thread>
<post dsq:id="100"><id/><message><![CDATA[<blockquote>The toll doubles.</blockquote><p>Too much.</p>]]></message><createdAt>2024-03-01T09:00:00Z</createdAt><isDeleted>false</isDeleted><isSpam>false</isSpam><author><email>secret@example.org</email><name>Reader One</name><username>reader1</username></author><ipAddress>192.0.2.1</ipAddress><thread dsq:id="10"/></post>
<post dsq:id="101"><id/><message><![CDATA[<p>secret spam</p>]]></message><isDeleted>false</isDeleted><isSpam>true</isSpam><author><name>secret</name></author><thread dsq:id="10"/></post>
<post dsq:id="102"><id/><message><![CDATA[<p>It is fair.</p>]]></message><isDeleted>false</isDeleted><isSpam>false</isSpam><author><name>reader2</name></author><thread dsq:id="11"/><parent dsq:id="100"/></post>
</disqus>
