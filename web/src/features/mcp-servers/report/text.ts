import { defineText } from '@/i18n'

export const useText = defineText({
  found_zero: ['Conectado, mas sem ferramentas', 'Connected, but with no tools'],
  found_one: ['Conectado: {{count}} ferramenta encontrada', 'Connected: {{count}} tool found'],
  found_other: ['Conectado: {{count}} ferramentas encontradas', 'Connected: {{count}} tools found'],
  cost: ['cerca de {{tokens}} tokens por pedido ao modelo', 'about {{tokens}} tokens in each request to a model'],
  tokens: ['≈ {{tokens}} tokens', '≈ {{tokens}} tokens'],
  broken: ['A conexão falhou', 'The connection failed'],
  steps: ['Passos da conexão', 'Steps of the connection'],
  passed: ['passou', 'passed'],
  failed: ['falhou', 'failed'],
  skipped: ['não testado', 'not tried'],
  address: ['Endereço', 'Address'],
  dns: ['Domínio (DNS)', 'Host name (DNS)'],
  connect: ['Conexão', 'Connection'],
  tls: ['Certificado (TLS)', 'Certificate (TLS)'],
  auth: ['Autenticação', 'Authentication'],
  initialize: ['Protocolo MCP', 'MCP handshake'],
  list: ['Lista de ferramentas', 'List of tools'],

  addressFix: [
    'Use o endereço público e final do servidor, com https://, sem senha e sem redirecionamento.',
    "Use the server's public, final address, with https://, no password and no redirect.",
  ],
  dnsFix: [
    'Confira a grafia do domínio e se ele já foi publicado. Um registro novo leva alguns minutos.',
    'Check how the host name is spelt, and that it is published. A new record takes some minutes.',
  ],
  connectFix: [
    'Confira se o servidor está no ar, se a porta está certa e se nenhum firewall barra o Prosa.',
    'Check that the server is running, that the port is right, and that no firewall blocks Prosa.',
  ],
  tlsFix: [
    'O servidor precisa de um certificado válido para este domínio. Os autoassinados são recusados.',
    'The server needs a valid certificate for this host. Self-signed ones are refused.',
  ],
  authFix: [
    'O servidor recusou as credenciais. Confira o tipo de autenticação e o token, ou entre de novo na conta.',
    'The server refused the credentials. Check the type of authentication and the token, or sign in again.',
  ],
  initializeFix: [
    'Este endereço não respondeu como um servidor MCP. Confira o caminho, que costuma terminar em /mcp, e o log do servidor.',
    "This address did not answer as an MCP server. Check the path, which often ends in /mcp, and the server's log.",
  ],
  listFix: [
    'O servidor conectou, mas não listou as ferramentas. Confira a resposta dele a tools/list.',
    'The server connected, but did not list its tools. Check its answer to tools/list.',
  ],
  argumentsFix: [
    'A ferramenta não foi chamada. Corrija os parâmetros e execute de novo.',
    'The tool was not called. Fix the parameters and run it again.',
  ],
  callFix: [
    'A chamada ficou sem uma resposta válida. O log do servidor deve dizer o motivo.',
    "The call got no usable answer. The server's log should say why.",
  ],

  exchanges: ['O que foi enviado e recebido', 'What was sent and received'],
  masked: ['Os segredos aparecem mascarados.', 'Secrets are masked.'],
  request: ['Enviado', 'Sent'],
  response: ['Recebido', 'Received'],
  noAnswer: ['sem resposta', 'no answer'],

  no_tools: ['O servidor não oferece nenhuma ferramenta.', 'The server offers no tools.'],
  too_many_tools: [
    'São muitas ferramentas. Ligue em cada agente só as que ele precisa.',
    'That is many tools. In each agent, switch on only those that it needs.',
  ],
  stray_output: [
    'O servidor imprime texto antes do JSON, como um aviso do PHP. O Prosa o ignora, mas vale corrigir.',
    'The server prints text before its JSON, such as a PHP warning. Prosa skips it, but it is worth fixing.',
  ],
  missing_description: [
    'Falta a descrição. É por ela que o modelo decide quando usar a ferramenta.',
    'It has no description, which is how a model decides when to use it.',
  ],
  vague_description: [
    'A descrição é vaga. Diga o que a ferramenta faz e quando usá-la.',
    'The description is vague. Say what the tool does and when to use it.',
  ],
  undescribed_parameters: [
    'Descreva estes parâmetros, para o modelo não ter de adivinhar:',
    'Describe these parameters, so that the model need not guess:',
  ],
  too_many_parameters: [
    'São muitos parâmetros. Divida a ferramenta ou fixe alguns no agente.',
    'That is many parameters. Split the tool, or fix some in the agent.',
  ],
  duplicate_name: [
    'O nome é quase igual ao de outra ferramenta, e o modelo pode confundi-las.',
    "Its name is nearly another tool's, and a model may confuse them.",
  ],
  renamed: [
    'Os provedores recusam este nome, então o modelo verá uma versão adaptada.',
    'Providers refuse this name, so the model sees one derived from it.',
  ],
  not_read_only: [
    'Parece uma consulta. Se não altera nada, marque-a com readOnlyHint.',
    'It looks like a lookup. If it changes nothing, mark it with readOnlyHint.',
  ],
  identity_parameter: [
    'O modelo poderia escolher quem é o cliente. No agente, preencha com um campo do contato:',
    'The model could choose who the customer is. In the agent, fill this from a contact field:',
  ],
})
