package httpapi

func (a *api) registerAgents() {
	r := a.resource(forAdmins, "/agents", "agent", "Agents",
		"Instructions, a model, and the tools that the model may call. A change is live at once, as a new version.")
	create(r, a.Agents.Create, "Each binding is checked against its server's last sync.")
	list(r, a.Agents.List)
	read(r, a.Agents.Inspect, "A binding that a sync has broken has a `problem`, and is not offered to the model. "+
		"One whose account was removed has a `problem` too, and its calls are refused.")
	update(r, a.Agents.Update, "The bindings are checked only when `tools` is given.")
	remove(r, a.Agents.Delete, "Answers 409 while a channel uses the agent.")
}
