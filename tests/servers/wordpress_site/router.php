<?php
// Serves the front end, as wp-blog-header.php does.
define('WP_USE_THEMES', true);
require __DIR__ . '/config.php';

wp();
require ABSPATH . WPINC . '/template-loader.php';
