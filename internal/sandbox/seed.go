package sandbox

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net/http"

	"golang.org/x/sync/errgroup"

	"github.com/prosahq/prosa/internal/inbox"
	"github.com/prosahq/prosa/internal/whatsapp/whatsapptest"
)

// story is one conversation of the sample inbox.
type story struct {
	name  string
	ad    whatsapptest.Ad
	steps []step
}

// step is one thing that the customer, the attendant or the shop's system does.
type step func(context.Context, *scene) error

// scene is a story as it is being told.
type scene struct {
	customer
	attendant client
	ad        whatsapptest.Ad
	// last is the agent's latest answer.
	last Answer
}

// seed gives the shop its settings and its sample inbox.
func (s *Sandbox) seed(ctx context.Context) error {
	for _, c := range settings(s.channelID) {
		if err := s.api.call(ctx, c.method, c.path, c.body, nil); err != nil {
			return err
		}
	}
	marina, err := s.session(ctx, attendant)
	if err != nil {
		return err
	}
	tell := func(ctx context.Context, number int, story story) error {
		scene := &scene{customer: s.customer(story.name, fmt.Sprintf("55419000001%02d", number)), attendant: marina, ad: story.ad}
		for _, step := range story.steps {
			if err := step(ctx, scene); err != nil {
				return fmt.Errorf("%s's conversation: %w", story.name, err)
			}
		}
		return nil
	}
	group, together := errgroup.WithContext(ctx)
	for i, story := range stories {
		group.Go(func() error { return tell(together, i+1, story) })
	}
	if err := group.Wait(); err != nil {
		return err
	}
	// The agent asks leave for this story alone, so that it holds up nobody who tries the demo.
	permit := func(mode string) error {
		return s.api.call(context.WithoutCancel(ctx), http.MethodPatch, "/agents/"+s.agentID,
			object{"permission_mode": mode, "approval_timeout_ms": approvalLife.Milliseconds()}, nil)
	}
	if err := permit("ask_writes"); err != nil {
		return err
	}
	return errors.Join(tell(ctx, len(stories)+1, approvalStory), permit("full_access"))
}

// says has the customer write, and waits for the agent's answer. The first message carries the ad.
func says(text string) step {
	return func(ctx context.Context, s *scene) (err error) {
		chat := s.chat
		if s.ad.ID != "" && s.last.Turns == nil {
			s.ad.ClickID = rand.Text()
			chat = chat.FromAd(s.ad)
		}
		s.last, err = s.exchange(ctx, chat.Text(text))
		return err
	}
}

// taps chooses an option of the agent's last message, counting from 0.
func taps(index int) step {
	return func(ctx context.Context, s *scene) (err error) {
		var options []Option
		for _, turn := range s.last.Turns {
			for _, message := range turn.Messages {
				options = append(options, OptionsOf(*message.Element)...)
			}
		}
		if index >= len(options) {
			return errors.New("the agent offered nothing to tap")
		}
		s.last, err = s.exchange(ctx, s.tap(options[index]))
		return err
	}
}

// adds has the customer write while people have the conversation.
func adds(text string) step {
	return func(ctx context.Context, s *scene) error { return s.chat.Text(text).Post(ctx) }
}

func pays(reference string) step {
	return func(ctx context.Context, s *scene) error { return s.pay(ctx, reference) }
}

// replies is the attendant's message, which also gives her the conversation.
func replies(text string) step {
	return func(ctx context.Context, s *scene) error {
		return s.attendant.call(ctx, http.MethodPost, "/messages", object{"conversation_id": s.last.Conversation.ID, "text": text}, nil)
	}
}

func notes(text string) step {
	return func(ctx context.Context, s *scene) error {
		return s.attendant.call(ctx, http.MethodPost, s.path()+"/notes", object{"text": text}, nil)
	}
}

func resolved(ctx context.Context, s *scene) error {
	return s.api.call(ctx, http.MethodPatch, s.path(), object{"status": inbox.Resolved}, nil)
}

func (s *scene) path() string { return "/conversations/" + s.last.Conversation.ID.String() }
