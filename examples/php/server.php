<?php
// A whole MCP server for Prosa. Run: MCP_TOKEN=secret php server.php
// It also works as it is behind a web server that passes on the Authorization header.

$token = (string) getenv('MCP_TOKEN');
if (PHP_SAPI === 'cli') { // become PHP's built-in web server
    if ($token === '') {
        fwrite(STDERR, "Set MCP_TOKEN.\n");
        exit(1);
    }
    pcntl_exec(PHP_BINARY, ['-S', '127.0.0.1:' . (getenv('PORT') ?: 8787), __FILE__]);
}

// An empty array would be encoded as [], so an empty object is new stdClass().
$tools = [
    ['name' => 'consultar_pedido', 'description' => 'Situação de um pedido. Use quando o cliente perguntar por uma entrega.',
     'inputSchema' => ['type' => 'object', 'required' => ['numero'],
                       'properties' => ['numero' => ['type' => 'string', 'description' => 'Número do pedido, como 1042']]],
     'annotations' => ['readOnlyHint' => true]],
    ['name' => 'horarios_livres', 'description' => 'Envia ao cliente os horários livres de amanhã. Use quando ele quiser agendar.',
     'inputSchema' => ['type' => 'object', 'properties' => new stdClass()], 'annotations' => ['readOnlyHint' => true]],
];

function call(array $params): array
{
    $result = match ($params['name'] ?? '') {
        'consultar_pedido' => ($params['arguments']['numero'] ?? '') === '1042'
            ? ['success' => true, 'data' => ['numero' => '1042', 'situacao' => 'saiu para entrega']]
            : ['success' => false, 'message' => 'Pedido não encontrado'],
        'horarios_livres' => ['success' => true, 'atalia' => ['final' => true, 'send' => [
            'type' => 'list', 'text' => 'Qual horário fica melhor?', 'button' => 'Ver horários',
            'rows' => [['id' => '0900', 'title' => '09:00'], ['id' => '1030', 'title' => '10:30']]]]],
        default => null,
    };
    return $result === null
        ? ['error' => ['code' => -32602, 'message' => 'Unknown tool']]
        : ['result' => ['content' => [['type' => 'text', 'text' => json_encode($result, JSON_UNESCAPED_UNICODE)]]]];
}

$message = json_decode(file_get_contents('php://input'), true);
$status = match (true) {
    $token === '' || !hash_equals("Bearer $token", $_SERVER['HTTP_AUTHORIZATION'] ?? '') => 401,
    $_SERVER['REQUEST_METHOD'] !== 'POST' => 405,
    !isset($message['method']) => 400,
    !isset($message['id']) => 202, // a notification
    default => 200,
};
http_response_code($status);
if ($status === 200) {
    header('Content-Type: application/json');
    echo json_encode(['jsonrpc' => '2.0', 'id' => $message['id']] + match ($message['method']) {
        'initialize' => ['result' => ['protocolVersion' => '2025-06-18', 'capabilities' => ['tools' => new stdClass()],
                                      'serverInfo' => ['name' => 'loja', 'version' => '1.0.0']]],
        'tools/list' => ['result' => ['tools' => $tools]],
        'tools/call' => call($message['params'] ?? []),
        default => ['error' => ['code' => -32601, 'message' => 'Method not found']],
    });
}
