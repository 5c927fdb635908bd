package turns

import (
	"context"
	"log/slog"
	"slices"
	"sync"
	"time"

	"github.com/prosahq/prosa/internal/agents"
	"github.com/prosahq/prosa/internal/db"
	"github.com/prosahq/prosa/internal/fault"
	"github.com/prosahq/prosa/internal/inbox"
	"github.com/prosahq/prosa/internal/media"
	"github.com/prosahq/prosa/internal/models"
	"github.com/prosahq/prosa/internal/whatsapp"
)

const (
	// mediaWait is how long a turn waits for downloads and transcripts, and then for storage.
	mediaWait = 25 * time.Second
	// The model is given at most maxFiles of maxFileBytes in all, the newest first. Up to
	// recentFiles of them are already answered, from the last recentMessages of those.
	maxFiles       = 10
	maxFileBytes   = 12 << 20
	recentFiles    = 3
	recentMessages = 12
)

func hasMedia(m *inbox.Message) bool { return m.Author == inbox.ByCustomer && m.Content.Media != nil }

// viewable reports whether a model may be able to look at a message's file.
func viewable(m *inbox.Message) bool {
	if !hasMedia(m) || m.Content.Kind == whatsapp.KindSticker {
		return false
	}
	switch media.Type(m.Content.Media.MIME) {
	case "image/jpeg", "image/png", "image/webp", "application/pdf":
		return true
	}
	return false
}

// readMedia waits for the files of the messages to be answered, and gives the window
// their transcripts and the files to attach. With no media in the window it does nothing.
func (r *Runner) readMedia(ctx, wanted context.Context, ref inbox.Ref, run *Run, window *history, asked string) error {
	if run.abandon || !slices.ContainsFunc(window.messages, hasMedia) {
		return nil
	}
	awaited := slices.DeleteFunc(slices.Clone(window.messages), func(m *inbox.Message) bool {
		return m.Seq <= run.answered || !hasMedia(m) || !viewable(m) && (m.Content.Kind != whatsapp.KindAudio || m.Content.Transcript != "")
	})
	if len(awaited) > 0 {
		if run.want.Mode == agents.ModeLive {
			defer r.showTyping(wanted, run.setup.Channel.Number, asked)()
		}
		waiting, cancel := context.WithTimeout(wanted, mediaWait)
		defer cancel()
		var all sync.WaitGroup
		for _, m := range awaited {
			all.Go(func() { r.Media.Await(ctx, waiting, ref.Tenant, m.ID) })
		}
		all.Wait()
		first := window.messages[0].Seq
		err := r.DB.Share(ctx, db.Step{Tenant: ref.Tenant, Read: func(q *db.Queue) { inbox.ReadSaid(q, ref, first, run.seen, &window.messages) }})
		if err != nil {
			return err
		}
	}
	r.attach(wanted, ref, run.answered, window)
	return nil
}

// attach leaves out a file that cannot be read, since the customer is still to be answered.
func (r *Runner) attach(ctx context.Context, ref inbox.Ref, answered int, window *history) {
	ctx, cancel := context.WithTimeout(ctx, mediaWait)
	defer cancel()
	window.data = map[int][]byte{}
	room, recent := int64(maxFileBytes), recentFiles
	for _, m := range slices.Backward(window.messages) {
		if m.Seq <= answered-recentMessages || recent == 0 || len(window.attached) == maxFiles || ctx.Err() != nil {
			return
		}
		if !viewable(m) {
			continue
		}
		if m.Seq <= answered {
			recent--
		}
		file, err := r.Media.Received(ctx, ref.Tenant, m.ID)
		if fault.Is(err, fault.KindNotFound) || fault.Is(err, fault.KindConflict) || file.Size > room {
			continue
		}
		var data []byte
		if err == nil {
			data, err = r.Media.Read(ctx, file)
		}
		if err != nil {
			slog.WarnContext(ctx, "a turn goes on without a file", "message", m.ID, "error", err)
			continue
		}
		room -= file.Size
		window.attached, window.data[m.Seq] = append(window.attached, m.Seq), data
	}
}

// addMedia attaches a message's file to its line, or tells the model what it is missing.
func (h *history) addMedia(m *inbox.Message, line *agents.Message) {
	switch content := m.Content; {
	case content.Media == nil, content.Transcript != "", content.Kind == whatsapp.KindSticker:
	case slices.Contains(h.attached, m.Seq):
		line.Files = []models.File{{MIME: content.Media.MIME, Name: content.Media.Filename, Data: h.data[m.Seq]}}
	case content.Kind == whatsapp.KindAudio:
		line.Text += "\n[You cannot hear it. Ask the customer to write it instead.]"
	default:
		line.Text += agents.FileNotShown
	}
}
