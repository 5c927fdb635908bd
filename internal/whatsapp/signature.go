package whatsapp

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
)

// SignatureHeader is the HTTP header in which Meta signs a webhook.
const SignatureHeader = "X-Hub-Signature-256"

// Sign returns the value of [SignatureHeader] that Meta would give body.
func Sign(body []byte, appSecret string) string {
	mac := hmac.New(sha256.New, []byte(appSecret))
	mac.Write(body)
	return "sha256=" + hex.EncodeToString(mac.Sum(nil))
}

// Verify reports whether body, exactly as received, was signed with appSecret.
// An empty secret verifies nothing, since anyone could sign with it.
func Verify(body []byte, signatureHeader, appSecret string) bool {
	return appSecret != "" && hmac.Equal([]byte(signatureHeader), []byte(Sign(body, appSecret)))
}
