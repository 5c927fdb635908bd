// Command openapi prints the API's OpenAPI document, from which the panel's types
// are generated. It needs no database.
package main

import (
	"log"
	"net/http"
	"net/http/httptest"
	"os"

	"github.com/prosahq/prosa/internal/httpapi"
)

func main() {
	reply := httptest.NewRecorder()
	api := httpapi.New(httpapi.Services{Webhook: http.NotFoundHandler()})
	api.ServeHTTP(reply, httptest.NewRequest(http.MethodGet, "/api/v1/openapi.json", nil))
	if reply.Code != http.StatusOK {
		log.Fatal(reply.Body)
	}
	if _, err := reply.Body.WriteTo(os.Stdout); err != nil {
		log.Fatal(err)
	}
}
