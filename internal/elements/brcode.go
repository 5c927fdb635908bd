package elements

import (
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/prosahq/prosa/internal/plain"
)

const (
	maxBRCode = 512
	pixGUI    = "br.gov.bcb.pix"
)

// BRCode is what a Pix "copia e cola" code says.
type BRCode struct {
	// Key is whom a static code pays.
	Key string
	// Hosts are the payment providers that a dynamic code points to, in lower
	// case. A recurring charge may have a second one.
	Hosts []string
	// Amount is zero if the code leaves it to the payer or the provider.
	Amount       Centavos
	MerchantName string
	// TransactionID is empty if the code has none.
	TransactionID string
}

// ParseBRCode checks a code's checksum and structure, and reads it.
func ParseBRCode(code string) (BRCode, error) {
	end := len(code) - 4
	if !strings.HasPrefix(code, "000201") || !strings.HasSuffix(code[:end], "6304") || Length(code) > maxBRCode {
		return BRCode{}, errors.New("is not a Pix code, which starts with 000201 and ends with 6304 and a checksum")
	}
	if !strings.EqualFold(code[end:], Checksum(code[:end])) {
		return BRCode{}, errors.New("has a wrong checksum: it was altered or cut")
	}
	// Banks disagree on whether the length of an accented name counts characters or bytes.
	parsed, err := readBRCode(code, func(text string) int { _, size := utf8.DecodeRuneInString(text); return size })
	if err != nil && utf8.RuneCountInString(code) != len(code) {
		return readBRCode(code, func(string) int { return 1 })
	}
	return parsed, err
}

// Checksum returns the four digits that end a BR Code, given all that precedes
// them, "6304" included. It is CRC-16/CCITT-FALSE.
func Checksum(payload string) string {
	crc := uint16(0xFFFF)
	for i := range len(payload) {
		crc ^= uint16(payload[i]) << 8
		for range 8 {
			crc = crc<<1 ^ crc>>15*0x1021
		}
	}
	return fmt.Sprintf("%04X", crc)
}

// unitSize gives the bytes in the first unit of a field's length.
type unitSize func(text string) int

func readBRCode(text string, unit unitSize) (code BRCode, err error) {
	fields, err := splitFields(text, unit)
	if err != nil {
		return BRCode{}, err
	}
	if fields[63] != text[len(text)-4:] {
		return BRCode{}, errors.New("is malformed: the checksum is not its last field")
	}
	if currency, given := fields[53]; given && currency != "986" {
		return BRCode{}, errors.New("is not in reais")
	}
	if amount, given := fields[54]; given {
		if code.Amount, err = ParseAmount(amount); err != nil {
			return BRCode{}, errors.New("is malformed: its amount is unreadable")
		}
	}
	if err := code.readReceiver(fields, unit); err != nil {
		return BRCode{}, err
	}
	code.MerchantName = strings.TrimSpace(strings.ToValidUTF8(fields[59], ""))
	if extra, _ := splitFields(fields[62], unit); extra[5] != "***" { // only a default depends on it
		code.TransactionID = extra[5]
	}
	return code, nil
}

// readReceiver looks in every field that can hold an account (26 to 51) or a
// recurrence (80 to 99), so that none can hide a receiver from the allow lists.
func (c *BRCode) readReceiver(fields map[int]string, unit unitSize) error {
	for id := 26; id <= 99; id++ {
		if (id > 51 && id < 80) || !strings.Contains(strings.ToLower(fields[id]), pixGUI) {
			continue
		}
		account, err := splitFields(fields[id], unit)
		if err != nil {
			return err
		}
		if key := account[1]; key != "" {
			if c.Key != "" {
				return errors.New("is malformed: it has two keys")
			}
			c.Key = key
		}
		if location := account[25]; location != "" {
			address, err := url.Parse("https://" + strings.TrimPrefix(location, "https://"))
			if err != nil || address.User != nil || !hostName.MatchString(address.Hostname()) {
				return errors.New("is malformed: its provider's address is unreadable")
			}
			if host := strings.ToLower(address.Hostname()); !slices.Contains(c.Hosts, host) {
				c.Hosts = append(c.Hosts, host)
			}
		}
	}
	if c.Key == "" && c.Hosts == nil {
		return errors.New("names neither a Pix key nor a payment provider")
	}
	return nil
}

// splitFields reads a run of fields, each a two-digit id, a two-digit length and a value.
func splitFields(text string, unit unitSize) (map[int]string, error) {
	fields := map[int]string{}
	for text != "" {
		if len(text) < 4 || plain.Digits(text[:4]) != text[:4] {
			return nil, errors.New("is malformed: a field's length is wrong")
		}
		head, _ := strconv.Atoi(text[:4])
		id, end := head/100, 4
		for range head % 100 {
			if end == len(text) {
				return nil, fmt.Errorf("is malformed: field %02d is cut short", id)
			}
			end += unit(text[end:])
		}
		if _, repeated := fields[id]; repeated {
			return nil, fmt.Errorf("is malformed: field %02d appears twice", id)
		}
		fields[id], text = text[4:end], text[end:]
	}
	return fields, nil
}
