package httpapi

import "github.com/go-chi/chi/v5"

func mountDocs(chi.Router) {}
