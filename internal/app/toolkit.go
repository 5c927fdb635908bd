package app

import (
	"github.com/prosahq/prosa/internal/agenda"
	"github.com/prosahq/prosa/internal/catalog"
	"github.com/prosahq/prosa/internal/egress"
	"github.com/prosahq/prosa/internal/images"
	"github.com/prosahq/prosa/internal/knowledge"
	"github.com/prosahq/prosa/internal/memory"
	"github.com/prosahq/prosa/internal/pages"
	"github.com/prosahq/prosa/internal/secrets"
	"github.com/prosahq/prosa/internal/websearch"
)

// openToolkit makes the groups of built-in tools.
func (a *App) openToolkit(box *secrets.Box, guard *egress.Guard) {
	a.memory = &memory.Store{DB: a.db}
	a.webSearch = &websearch.Service{DB: a.db, Box: box, Guard: guard, URLs: a.config.WebSearch}
	a.images = &images.Service{DB: a.db, Providers: a.providers, Media: a.media}
	a.pages = pages.NewStore(a.db, a.config.PublicURL)
	a.knowledge = &knowledge.Store{DB: a.db, Guard: guard, Providers: a.providers}
	a.catalog = catalog.NewStore(a.db)
	a.agenda = &agenda.Store{DB: a.db, Tenants: a.tenants, PublicURL: a.config.PublicURL}
	a.agents.Toolkit = append(a.agents.Toolkit, a.knowledge.Group(), a.catalog.Group(), a.agenda.Group(), a.memory.Group(), a.webSearch.Group(), a.images.Group(), a.pages.Group())
}
