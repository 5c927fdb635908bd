package media

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/prosahq/prosa/internal/agents"
	"github.com/prosahq/prosa/internal/channels"
	"github.com/prosahq/prosa/internal/db"
	"github.com/prosahq/prosa/internal/fault"
	"github.com/prosahq/prosa/internal/inbox"
	"github.com/prosahq/prosa/internal/limits"
	"github.com/prosahq/prosa/internal/models"
	"github.com/prosahq/prosa/internal/providers"
	"github.com/prosahq/prosa/internal/whatsapp"
)

// A download is held in memory. Large ones have a lane of their own, so that they delay no voice note.
const (
	maxBytes       = 100 << 20
	largeDownloads = 1
	smallBytes     = 6 << 20
	smallDownloads = 16
	// audioBytes is how much audio is with providers at once.
	audioBytes = 32 << 20

	fetchTimeout = 4 * time.Minute
)

// Fetcher downloads and transcribes the files of messages.
type Fetcher struct {
	*Store
	inbox     *inbox.Store
	channels  *channels.Store
	agents    *agents.Store
	providers *providers.Store
	graph     *whatsapp.Client

	jobs, small, large, audio *semaphore.Weighted
}

// NewFetcher returns a Fetcher. A process needs one.
func NewFetcher(store *Store, inbox *inbox.Store, channels *channels.Store, agents *agents.Store, providers *providers.Store, graph *whatsapp.Client) *Fetcher {
	return &Fetcher{Store: store, inbox: inbox, channels: channels, agents: agents, providers: providers, graph: graph,
		jobs: semaphore.NewWeighted(parallelJobs), audio: semaphore.NewWeighted(audioBytes),
		small: semaphore.NewWeighted(smallDownloads), large: semaphore.NewWeighted(largeDownloads)}
}

// fetch does what is left to do for a file. An error means that another try may help.
func (f *Fetcher) fetch(ctx context.Context, job Job, lastTry bool) error {
	t, err := f.claim(ctx, job)
	if err == nil {
		defer f.keepClaim(ctx, t.File)()
		err = f.finish(ctx, t, lastTry)
	}
	if fault.Is(err, fault.KindNotFound) { // done already, or erased
		return nil
	}
	return err
}

func (f *Fetcher) finish(ctx context.Context, t *task, lastTry bool) error {
	working, cancel := context.WithTimeout(ctx, fetchTimeout)
	defer cancel()
	channel, err := f.channels.Live(working, t.tenant, t.channel)
	if err == nil && !t.stored {
		// Its size is not known yet, so the last file that is kept may pass the limit.
		if err = limits.CheckRoom(working, f.db, t.tenant, 1); fault.Is(err, fault.KindConflict) {
			return f.forgo(ctx, t)
		} else if err == nil {
			err = f.download(working, t, channel.Number)
		}
	}
	if err == nil && t.kind == whatsapp.KindAudio && !channel.Agent.IsZero() {
		err = f.transcribe(working, t, channel)
	}
	var failure string
	if err != nil {
		if !lastTry && !hopeless(err) {
			return err
		}
		slog.WarnContext(ctx, "gave up on a message's file", "message", t.message, "downloaded", t.stored, "error", err)
		if refusal, ok := errors.AsType[*whatsapp.Error](err); ok {
			failure = refusal.Message
		} else if !t.stored {
			failure = "the worker's log has the cause"
		}
	}
	return f.update(ctx, t.File, `pending = false, error = $3`, db.Text(failure))
}

// forgo leaves a file with Meta for want of room, and says so on its message.
func (f *Fetcher) forgo(ctx context.Context, t *task) error {
	message, err := f.inbox.Message(ctx, t.tenant, t.message)
	if err != nil {
		return err
	}
	return f.inbox.Persist(ctx, inbox.Ref{Tenant: t.tenant, ID: message.ConversationID}, func(c *inbox.Change) error {
		if m := c.Message(t.message); m != nil && m.Content.Media != nil {
			m.Content.Media.NotKept = true
			m.Amend()
		}
		c.Exec(`UPDATE files SET pending = false, error = $3 WHERE tenant_id = $1 AND id = $2`, t.tenant, t.id, "the account's storage was full")
		return nil
	}, inbox.At(message.Seq))
}

func hopeless(err error) bool {
	if refusal, ok := errors.AsType[*whatsapp.Error](err); ok {
		return refusal.Action == whatsapp.Permanent
	}
	refusal, ok := errors.AsType[*models.Error](err)
	return ok && refusal.Kind != models.Unavailable
}

// download tries the small lane first, which Meta's word on the size refuses before any bytes move.
func (f *Fetcher) download(ctx context.Context, t *task, number whatsapp.Number) error {
	try := func(lane *semaphore.Weighted, limit int64) error {
		if err := lane.Acquire(ctx, 1); err != nil {
			return err
		}
		defer lane.Release(1)
		data, mime, err := f.graph.Download(ctx, number, t.mediaID, limit)
		if err != nil {
			return fmt.Errorf("download a file: %w", err)
		}
		t.MIME, t.Size = cmp.Or(t.MIME, mime), int64(len(data))
		return f.write(ctx, &t.File, bytes.NewReader(data))
	}
	err := try(f.small, smallBytes)
	if hopeless(err) {
		err = try(f.large, maxBytes)
	}
	t.stored = err == nil
	return err
}

func (f *Fetcher) transcribe(ctx context.Context, t *task, channel *channels.Live) error {
	message, err := f.inbox.Message(ctx, t.tenant, t.message)
	if err != nil || message.Content.Transcript != "" || t.Size > audioBytes {
		return err
	}
	agent, err := f.agents.Get(ctx, t.tenant, channel.Agent)
	if err != nil {
		return err
	}
	client, model, err := f.providers.Transcriber(ctx, t.tenant, agent.ProviderID)
	if err != nil || client == nil {
		return err
	}
	if err := limits.Meter(ctx, f.db, client, limits.Spender{Tenant: t.tenant, Agent: channel.Agent, Conversation: message.ConversationID}); err != nil {
		return err
	}
	if err := f.audio.Acquire(ctx, t.Size); err != nil {
		return err
	}
	defer f.audio.Release(t.Size)
	data, err := f.Read(ctx, t.File)
	if err != nil {
		return err
	}
	text, err := client.Transcribe(ctx, model, models.File{MIME: t.MIME, Data: data}, "")
	if err != nil {
		return fmt.Errorf("transcribe: %w", err)
	}
	return f.inbox.Persist(ctx, inbox.Ref{Tenant: t.tenant, ID: message.ConversationID}, func(c *inbox.Change) error {
		if m := c.Message(t.message); m != nil && m.State != inbox.Deleted && m.Content.Transcript == "" && text != "" {
			m.Content.Transcript = db.Text(text)
			m.Amend()
		}
		return nil
	}, inbox.At(message.Seq))
}
