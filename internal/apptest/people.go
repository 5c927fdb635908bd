package apptest

import "github.com/tidwall/gjson"

// NewAgent adds an agent with a model of its own and some of the server's tools. fields are more of POST /agents.
func (t *Tenant) NewAgent(name string, fields JSON, tools ...Tool) (id string, model *Model) {
	t.app.t.Helper()
	model = t.app.NewModel()
	provider := t.Post("/model-providers", JSON{"name": name, "base_url": model.URL, "api_key": "the-model-key"})
	return t.Post("/agents", with(JSON{"name": name, "instructions": "You are " + name + ".", "provider_id": provider.Get("id").Str,
		"model": "small-model", "tools": t.Bindings(tools...)}, fields)).Get("id").Str, model
}

// NewSubAgent is NewAgent, and the agent parent can then give it tasks with the tool name.
func (t *Tenant) NewSubAgent(parent, name string, fields JSON, tools ...Tool) (id string, model *Model) {
	t.app.t.Helper()
	id, model = t.NewAgent(name, fields, tools...)
	subs, _ := t.Get("/agents/" + parent).Get("sub_agents").Value().([]any)
	t.Patch("/agents/"+parent, JSON{"sub_agents": append(subs, JSON{"agent_id": id, "name": name, "description": "Asks " + name + "."})})
	return id, model
}

// With gives the tool with more fields of its binding.
func (t Tool) With(binding JSON) Tool {
	t.Binding = binding
	return t
}

// Tap is a new message: a tap on one of the buttons of a send.
func (c *Customer) Tap(send Send, button int) JSON {
	return c.Message("interactive", JSON{"type": "button_reply", "button_reply": send.Body.Get("interactive.action.buttons.#.reply").Array()[button].Value()})
}

// Approvals gives an array of the conversation's approvals and questions, the oldest first.
func (c *Customer) Approvals() gjson.Result {
	c.tenant.app.t.Helper()
	return c.tenant.Get("/approvals?limit=200&conversation_id=" + c.Conversation().Get("id").Str).Get("items|@reverse")
}

// ExpireApprovals ends the time of every open approval, and waits until a worker has noticed.
func (a *App) ExpireApprovals() {
	a.t.Helper()
	a.Exec(`UPDATE approvals SET expires_at = now()`)
	a.Until("the approvals have expired", func() bool { return a.Count("approvals WHERE state IN ('pending', 'approved')") == 0 })
}
