<?php
// Reads a JSON list of comments from standard input, and prints their ids as JSON.
require __DIR__ . '/config.php';

echo json_encode(array_map('wp_insert_comment', json_decode(stream_get_contents(STDIN), true)));
