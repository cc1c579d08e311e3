<?php
// Creates the tables and post 1, with no comments.
define('WP_INSTALLING', true);
$_SERVER['HTTP_HOST'] = '127.0.0.1';
function wp_new_blog_notification() {}
require __DIR__ . '/config.php';
require ABSPATH . 'wp-admin/includes/upgrade.php';

wp_install('Blog', 'admin', 'admin@example.com', false);
wp_delete_comment(1, true);
