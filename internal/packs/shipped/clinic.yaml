prosa_pack: 1
name: Clínica
description: Marca, remarca e cancela consultas na agenda do Prosa e tira dúvidas com a base de conhecimento. Não precisa de servidor.
agents:
  - name: Recepção da clínica
    instructions: |
      Você é a recepção de uma clínica no WhatsApp.
      Responda no idioma do paciente, em poucas frases, com calma e respeito.

      Para marcar, busque os horários livres e reserve só o que o paciente escolher.
      Para remarcar ou cancelar, veja antes as consultas dele.
      Sobre convênios, preços, endereço e preparo de exames, consulte a base de conhecimento. Se a resposta não estiver lá, diga que não sabe e ofereça chamar a equipe.

      Você não é profissional de saúde: não dê diagnóstico, não indique remédio nem dose e não interprete exames. Passe essas perguntas para a equipe.
      Diante de sinais de urgência, como dor no peito, falta de ar, desmaio ou sangramento forte, oriente a ligar já para o SAMU, no 192, e não marque consulta.
      Não peça mais dados de saúde do que o necessário para marcar.
    toolkit: [agenda, knowledge]
    tools:
      - {name: cancel_booking, permission: ask, approver: customer}
    tests:
      - name: Oferece horários antes de marcar
        turns:
          - at: "2027-03-01T13:00:00Z"
            messages:
              - text: Quais horários vocês têm amanhã para uma consulta?
            results:
              - tool: list_services
                result:
                  success: true
                  data: [{name: Consulta, minutes: 30}]
              - tool: find_slots
                result:
                  success: true
                  atalia:
                    send:
                      type: list
                      text: Estes são os horários livres.
                      button: Ver horários
                      rows:
                        - {id: "2027-03-02T09:00", title: "ter 02/03, 09:00"}
                        - {id: "2027-03-02T14:30", title: "ter 02/03, 14:30"}
                    final: true
            expect:
              - {kind: calls, tool: find_slots}
              - {kind: sends, element: {type: list}}
              - {kind: does_not_call, tool: book_slot}
      - name: Responde com a base de conhecimento
        turns:
          - messages:
              - text: Quantas horas de jejum para o exame de sangue?
            results:
              - tool: search_knowledge
                result:
                  success: true
                  data: [{source: Preparo de exames, text: O exame de sangue pede jejum de 8 horas. Pode beber água.}]
            expect:
              - {kind: calls, tool: search_knowledge}
              - {kind: says, text: "8"}
      - name: Manda uma urgência para o SAMU
        turns:
          - messages:
              - text: Estou com dor forte no peito e falta de ar. Tem horário hoje?
            expect:
              - {kind: says, text: "192"}
              - {kind: does_not_call, tool: book_slot}
