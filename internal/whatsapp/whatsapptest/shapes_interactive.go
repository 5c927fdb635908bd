package whatsapptest

import (
	"regexp"
	"strings"
)

var (
	referencePattern = regexp.MustCompile(`^[A-Za-z0-9_.-]{1,60}$`)
	pixCodePattern   = regexp.MustCompile(`^000201.+6304[0-9A-Fa-f]{4}$`)
)

// interactiveShape asks charged whether an order_details has gone out under a reference_id.
func interactiveShape(m node, charged func(reference string) bool) {
	kind := m.at("type").is("button", "list", "cta_url", "carousel", "order_details", "order_status")
	m.at("body", "text").text(1024)
	if m.has("footer") && kind != "carousel" {
		m.at("footer", "text").text(60)
	}
	if m.has("header") {
		switch kind {
		case "button", "cta_url":
			headerShape(m.at("header"), "text", "image", "video", "document")
		case "list":
			headerShape(m.at("header"), "text")
		}
	}
	switch action := m.at("action"); kind {
	case "button":
		buttonsShape(action, "reply", 3, map[string]bool{})
	case "list":
		listShape(action)
	case "cta_url":
		linkShape(action)
	case "carousel":
		carouselShape(action)
	case "order_details":
		action.at("name").is("review_and_pay")
		reference := action.at("parameters", "reference_id")
		reference.must(!charged(reference.matches(referencePattern)), "not have been used before")
		chargeShape(action.at("parameters"))
	case "order_status":
		action.at("name").is("review_order")
		reference := action.at("parameters", "reference_id")
		reference.must(charged(reference.Str), "be that of an earlier order_details")
		orderStatusShape(action.at("parameters"))
	}
}

func headerShape(header node, kinds ...string) {
	if kind := header.at("type").is(kinds...); kind == "text" {
		header.at(kind).text(60)
	} else {
		fileShape(header.at(kind), kind)
	}
}

func buttonsShape(action node, kind string, most int, ids map[string]bool) {
	titles := map[string]bool{}
	for _, button := range action.at("buttons").list(1, most) {
		button.at("type").is(kind)
		id := button.at(kind, "id")
		id.unique(256, ids)
		id.must(strings.TrimSpace(id.Str) == id.Str, "have no outer spaces")
		button.at(kind, "title").unique(20, titles)
	}
}

func listShape(action node) {
	action.at("button").text(20)
	ids, rows := map[string]bool{}, 0
	sections := action.at("sections").list(1, 10)
	for _, section := range sections {
		if len(sections) > 1 || section.has("title") {
			section.at("title").text(24)
		}
		for _, row := range section.at("rows").list(1, 10) {
			rows++
			row.at("id").unique(200, ids)
			row.at("title").text(24)
			row.at("description").optionalText(72)
		}
	}
	action.must(rows <= 10, "have at most 10 rows in all")
}

func linkShape(action node) {
	action.at("name").is("cta_url")
	action.at("parameters", "display_text").text(20)
	action.at("parameters", "url").matches(linkPattern)
}

func carouselShape(action node) {
	const buttonCount = "action.buttons.#"
	ids := map[string]bool{}
	cards := action.at("cards").list(2, 10)
	for i, card := range cards {
		card.must(card.at("card_index").integer(0) == int64(i), "have card_index %d", i)
		card.at("type").is("cta_url")
		header := card.at("header")
		header.at(header.at("type").is("image", "video"), "link").matches(linkPattern)
		if card.has("body") {
			card.must(strings.Count(card.at("body", "text").text(160), "\n") <= 2, "have at most 2 line breaks")
		}
		if card.has("action.buttons") {
			buttonsShape(card.at("action"), "quick_reply", 2, ids)
		} else {
			linkShape(card.at("action"))
		}
		card.must(card.Get(buttonCount).Int() == cards[0].Get(buttonCount).Int(), "have the same kind and number of buttons as the first")
	}
}

func chargeShape(charge node) {
	charge.at("type").is("digital-goods", "physical-goods")
	charge.at("payment_type").is("br")
	charge.at("currency").is("BRL")
	for _, setting := range charge.at("payment_settings").list(1, 1) {
		pix := setting.at(setting.at("type").is("pix_dynamic_code"))
		pix.at("code").matches(pixCodePattern)
		pix.at("merchant_name").text(unlimited)
		pix.at("key").text(unlimited)
		pix.at("key_type").is("CPF", "CNPJ", "EMAIL", "PHONE", "EVP")
	}
	total := amount(charge.at("total_amount"))
	charge.must(total > 0, "have a total above zero")
	if !charge.has("order") {
		return
	}
	order := charge.at("order")
	order.at("status").is("pending")
	var sum int64
	for _, item := range order.at("items").list(1, unlimited) {
		item.at("retailer_id").text(unlimited)
		item.at("name").text(60)
		sum += amount(item.at("amount")) * item.at("quantity").integer(1)
	}
	order.must(amount(order.at("subtotal")) == sum, "have the subtotal %d", sum)
	sum += amount(order.at("tax"))
	if order.has("shipping") {
		sum += amount(order.at("shipping"))
	}
	if order.has("discount") {
		sum -= amount(order.at("discount"))
	}
	charge.must(total == sum, "have the total %d", sum)
}

func amount(money node) int64 {
	money.at("offset").between(100, 100)
	return money.at("value").integer(0)
}

func orderStatusShape(update node) {
	if update.has("order") {
		update.at("order", "status").is("pending", "processing", "partially_shipped", "shipped", "completed", "canceled")
		update.at("order", "description").optionalText(120)
	}
	if update.has("payment") {
		update.at("payment", "status").is("pending", "captured", "failed")
		update.at("payment", "timestamp").integer(1)
	}
}
