
<?xml version="1.0" encoding="UTF-8"?>
<!-- An export in the <shape> of WXR 1.1 -->
<rss version="2.0" xmlns:excerpt="http://wordpress.org/export/1.1/excerpt/" xmlns:content="http://purl.org/rss/1.0/modules/content/" xmlns:wp="http://wordpress.org/export/1.1/">
<channel><link>https://example.org</link><language>it-IT</language>
<item><title>Il ponte</title><link>https://example.org/bridge/</link>
<content:encoded><![CDATA[[caption id="a"]Il ponte[/caption]

Il pedaggio <a href="https://example.org/x">raddoppia</a>.]]></content:encoded>
<excerpt:encoded>Solo un estratto</excerpt:encoded>
<wp:post_id>5</wp:post_id><wp:post_date>2024-03-01 09:00:00</wp:post_date><wp:post_date_gmt>0000-00-00 00:00:00</wp:post_date_gmt>
<wp:comment><wp:comment_id>1</wp:comment_id><wp:comment_author>reader1</wp:comment_author><wp:comment_author_email>secret@example.org</wp:comment_author_email><wp:comment_date_gmt>2024-03-01 10:00:00</wp:comment_date_gmt><wp:comment_content>Troppo.

Davvero.</wp:comment_content><wp:comment_approved>1</wp:comment_approved><wp:comment_parent>0</wp:comment_parent></wp:comment>
<wp:comment><wp:comment_id>1</wp:comment_id><wp:comment_content>Stesso id.</wp:comment_content><wp:comment_approved>1</wp:comment_approved><wp:comment_parent>0</wp:comment_parent></wp:comment>
<wp:comment><wp:comment_id>2</wp:comment_id><wp:comment_content>secret</wp:comment_content><wp:comment_approved>spam</wp:comment_approved><wp:comment_parent>1</wp:comment_parent></wp:comment>
<wp:comment><wp:comment_id>3</wp:comment_id><wp:comment_content>secret</wp:comment_content><wp:comment_approved>1</wp:comment_approved><wp:comment_type>pingback</wp:comment_type></wp:comment>
</item>
<item><title>secret draft</title><content:encoded>secret</content:encoded><wp:post_id>6</wp:post_id><wp:status>draft</wp:status><wp:post_type>post</wp:post_type></item>
<item><title>Menu</title><wp:post_id>7</wp:post_id><wp:post_type>nav_menu_item</wp:post_type></item>
</channel></rss>
