// Package whatsapp speaks Meta's WhatsApp Cloud API. It verifies and parses
// webhooks, renders and sends elements, and says what to do about each failure.
// It keeps no state: queues, retries and the 24-hour window are the caller's.
package whatsapp
