package sandbox

import (
	"net/http"
	"time"

	"github.com/prosahq/prosa/internal/whatsapp/whatsapptest"
)

// approvalLife is the longest that the API allows, so that the sample approval is still there later in the day.
const approvalLife = 23 * time.Hour

var (
	tyresAd   = whatsapptest.Ad{ID: "120210000000000001", Headline: "Pneus aro 29 com 20% de desconto"}
	serviceAd = whatsapptest.Ad{ID: "120210000000000002", Headline: "Revisão completa em 1 hora"}
)

var stories = []story{
	{name: "Rafael Nogueira", ad: tyresAd, steps: []step{
		says("Oi! Vi o anúncio dos pneus e fiz o pedido 1035 no site"), says("Posso pagar o 1035 no Pix?"), pays("ped1035"), resolved,
	}},
	{name: "Camila Duarte", steps: []step{says("Boa tarde! Quero pagar o pedido 1036"), pays("ped1036"), says("Obrigada!"), resolved}},
	{name: "Tiago Moraes", ad: serviceAd, steps: []step{says("Tem horário para revisão amanhã de manhã?"), taps(0), taps(2), resolved}},
	{name: "Beatriz Lima", ad: serviceAd, steps: []step{says("Queria marcar a revisão depois de amanhã à tarde")}},
	{name: "Dona Lurdes", steps: []step{says("Bom dia, me manda a segunda via do pedido 1037 por favor")}},
	{name: "João Pedro Alves", steps: []step{says("Meu pedido 1038 já saiu?"), says("Valeu!"), resolved}},
	{name: "Sofia Kowalski", ad: tyresAd, steps: []step{says("O pedido 1037 já está pronto?"), says("Manda o Pix do 1037")}},
	{name: "Fernanda Rocha", steps: []step{
		says("O capacete do pedido 1041 chegou trincado. Como faço a troca?"), adds("Tenho um pedal no domingo, queria resolver até sexta 🙏"),
	}},
	{name: "Marcos Vinícius", steps: []step{
		says("Quero falar com um atendente"), adds("É sobre um orçamento de 12 bicicletas para a minha empresa"),
	}},
	{name: "Luciana Prates", steps: []step{
		says("O câmbio quebrou uma semana depois da revisão. Tem garantia?"),
		replies("Oi, Luciana! Aqui é a Marina. Tem sim, a revisão tem 90 dias de garantia. Consegue trazer a bike amanhã?"),
		notes("Já separei um câmbio na oficina. Não cobrar a mão de obra."),
		adds("Consigo! Pode ser perto das 10h?"),
	}},
	{name: "Eduardo Tanaka", steps: []step{
		says("Posso falar com uma pessoa?"),
		adds("Vocês alugam mala-bike?"),
		replies("Oi, Eduardo! Alugamos sim: R$ 25 por dia, com retirada na loja."),
		adds("Perfeito, passo aí no sábado"),
		replies("Combinado, deixo reservada no seu nome!"),
		resolved,
	}},
}

// approvalStory ends with a booking that waits for the staff's leave.
var approvalStory = story{name: "Patrícia Gomes", steps: []step{says("Tem vaga na oficina amanhã à tarde?"), taps(2)}}

type setting struct {
	method, path string
	body         object
}

func settings(channelID string) []setting {
	reply := func(shortcut, text string) setting {
		return setting{http.MethodPost, "/quick-replies", object{"shortcut": shortcut, "text": text}}
	}
	return []setting{
		{http.MethodPut, "/channels/" + channelID + "/conversion-settings", object{"enabled": true}},
		{http.MethodPatch, "/tenant", object{"statuses": []object{{"name": "aguardando-peça", "kind": "human"}}}},
		{http.MethodPatch, "/inbox/settings", object{"contact_fields": []object{{"key": "bicicleta", "label": "Bicicleta"}, {"key": "bairro", "label": "Bairro"}}}},
		reply("endereco", "Estamos na Rua dos Ipês, 120, em Curitiba. Tem paraciclo na porta!"),
		reply("garantia", "Peças têm 1 ano de garantia, e a revisão, 90 dias. É só trazer a bike com o número do pedido."),
	}
}
