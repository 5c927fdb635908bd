package media

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/url"
	"strings"

	"github.com/minio/minio-go/v7"
	"github.com/minio/minio-go/v7/pkg/credentials"
)

// S3 says where a Bucket is.
type S3 struct {
	// URL is the endpoint followed by the bucket's name. Empty keeps files in PostgreSQL.
	URL string `env:"URL"`
	// Region is asked of the server if it is empty.
	Region    string `env:"REGION"`
	AccessKey string `env:"ACCESS_KEY"`
	SecretKey string `env:"SECRET_KEY"`
}

// Bucket is a bucket of an S3-compatible server.
type Bucket struct {
	client *minio.Client
	name   string
}

// NewBucket does no I/O. It gives nil when settings have no URL.
func NewBucket(settings S3) (*Bucket, error) {
	if settings.URL == "" {
		return nil, nil //nolint:nilnil // no bucket is the default
	}
	malformed := errors.New("PROSA_S3_URL must be an endpoint and a bucket, such as https://s3.sa-east-1.amazonaws.com/my-bucket")
	address, err := url.Parse(settings.URL)
	if err != nil || address.Host == "" || address.User != nil || address.Scheme != "https" && address.Scheme != "http" {
		return nil, malformed
	}
	name := strings.Trim(address.Path, "/")
	if name == "" || strings.Contains(name, "/") {
		return nil, malformed
	}
	if settings.AccessKey == "" || settings.SecretKey == "" {
		return nil, errors.New("PROSA_S3_URL needs PROSA_S3_ACCESS_KEY and PROSA_S3_SECRET_KEY")
	}
	client, err := minio.New(address.Host, &minio.Options{
		Creds: credentials.NewStaticV4(settings.AccessKey, settings.SecretKey, ""), Secure: address.Scheme == "https", Region: settings.Region,
	})
	if err != nil {
		return nil, fmt.Errorf("PROSA_S3_URL: %w", err)
	}
	return &Bucket{client, name}, nil
}

// put streams one plain request: parts would each be held in memory.
func (b *Bucket) put(ctx context.Context, object string, content io.Reader, size int64) error {
	_, err := b.client.PutObject(ctx, b.name, object, content, size, minio.PutObjectOptions{DisableMultipart: true, DisableContentSha256: true})
	return err
}

func (b *Bucket) open(ctx context.Context, object string) (io.ReadSeekCloser, error) {
	content, err := b.client.GetObject(ctx, b.name, object, minio.GetObjectOptions{})
	if err != nil {
		return nil, err
	}
	// The request is lazy, and a failure must be known before an answer begins.
	if _, err := content.Stat(); err != nil {
		return nil, errors.Join(fmt.Errorf("read from the bucket: %w", err), content.Close())
	}
	return content, nil
}
