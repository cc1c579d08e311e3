<?php
// Loads Debian's WordPress with settings from the environment, bypassing /etc/wordpress.
foreach (['ABSPATH', 'DB_HOST', 'DB_NAME', 'WP_HOME'] as $name) {
    define($name, getenv($name));
}
define('WP_SITEURL', WP_HOME);
define('DB_USER', 'root');
define('DB_PASSWORD', '');
define('DB_CHARSET', 'utf8mb4');
define('DISABLE_WP_CRON', true);
$table_prefix = 'wp_';

// Fails every outbound request. WP_HTTP_BLOCK_EXTERNAL would allow those to the site's own host.
$wp_filter['pre_http_request'][10][] = [
    'function' => fn () => new WP_Error('blocked', 'Outbound requests are off.'),
    'accepted_args' => 0,
];

require ABSPATH . 'wp-settings.php';
