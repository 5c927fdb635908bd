package reports

import "testing"

func TestASaleIsRevenueOnce(t *testing.T) {
	t.Parallel()
	for name, want := range map[string]bool{"purchase": true, "Pix pago": true, "mensalidade": true, "initiate_checkout": false, "pedido_enviado": false, "lead": false} {
		if got := isRevenue(name); got != want {
			t.Errorf("isRevenue(%q) = %t, want %t", name, got, want)
		}
	}
}
