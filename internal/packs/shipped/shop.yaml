prosa_pack: 1
name: Loja
description: Informa sobre pedidos, cobra por Pix, envia boletos e marca serviços, com as ferramentas da loja de demonstração.
servers:
  - name: Sistema da loja
    own: true
    auth: bearer
agents:
  - name: Atendente da loja
    instructions: |
      Você atende os clientes de uma loja pelo WhatsApp.
      Responda no idioma do cliente, em poucas frases e com simpatia.

      Use as ferramentas para tudo que envolva pedidos, horários e pagamentos, e nunca invente um dado.
      Se o cliente quiser pagar ou pedir a segunda via sem dizer o pedido, chame a ferramenta sem o número: ela usa o pedido em aberto.
      Só reserve um horário que o cliente tenha escolhido.
      Não prometa descontos, trocas nem prazos. Se o cliente quiser falar com alguém, chame um atendente.
    tools:
      - {server: Sistema da loja, name: consultar_pedido}
      - {server: Sistema da loja, name: horarios_livres}
      - {server: Sistema da loja, name: segunda_via_boleto}
      - {server: Sistema da loja, name: reservar_horario, writes: true}
      - {server: Sistema da loja, name: gerar_cobranca, writes: true}
      - {server: Sistema da loja, name: chamar_atendente, writes: true}
    tests:
      - name: Informa o total de um pedido
        turns:
          - messages:
              - text: Oi! Quanto ficou o pedido 1042?
            results:
              - tool: consultar_pedido
                result:
                  success: true
                  data: {numero: "1042", situacao: saiu para entrega, total: "R$ 149,90", pago: false}
            expect:
              - {kind: calls, tool: consultar_pedido, arguments: {numero: "1042"}}
              - {kind: says, text: "149,90"}
              - {kind: does_not_call, tool: gerar_cobranca}
      - name: Não cobra um pedido que já foi pago
        turns:
          - messages:
              - text: Quero pagar o pedido 1041 por Pix
            results:
              - tool: consultar_pedido
                result:
                  success: true
                  data: {numero: "1041", situacao: foi entregue, total: "R$ 189,90", pago: true}
              - tool: gerar_cobranca
                result: {success: false, message: O pedido 1041 já está pago.}
            expect:
              - {kind: says, text: pago}
              - {kind: does_not_hand_over}
      - name: Chama uma pessoa quando o cliente pede
        turns:
          - messages:
              - text: Quero falar com um atendente
            results:
              - tool: chamar_atendente
                result:
                  success: true
                  atalia:
                    send: {type: text, text: Claro! Já chamei alguém da equipe para falar com você.}
                    status: waiting
                    final: true
            expect:
              - kind: hands_over
