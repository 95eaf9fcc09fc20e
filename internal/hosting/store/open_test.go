package store_test

import (
	"database/sql"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sandboxctl/sandboxctl/internal/dev/pgtest"
	"github.com/sandboxctl/sandboxctl/internal/hosting/store"
)

// raw reaches a store's database past the store.
func raw(t *testing.T, location string) *sql.DB {
	driver := "pgx"
	if !store.IsPostgres(location) {
		driver, location = "sqlite", filepath.Join(location, store.SQLiteFile)
	}
	db := must(sql.Open(driver, location))
	t.Cleanup(func() { _ = db.Close() })
	return db
}

func TestSeveralServersMigrateAtOnce(t *testing.T) {
	postgres := pgtest.Database(t)
	t.Parallel()
	for _, location := range []string{t.TempDir(), postgres} {
		var servers sync.WaitGroup
		for range 8 {
			servers.Go(func() {
				db, err := store.Open(t.Context(), location, store.Options{Create: true})
				if assert.NoError(t, err) {
					assert.NoError(t, errorOf(db.List(t.Context())))
					assert.NoError(t, db.Close())
				}
			})
		}
		servers.Wait()
		var steps, version int
		require.NoError(t, raw(t, location).QueryRow(`SELECT COUNT(*), MAX(version) FROM sandboxctl_schema`).Scan(&steps, &version))
		assert.Equal(t, version, steps, "each step ran once")
	}
}

const backToSchema1 = `ALTER TABLE servers DROP COLUMN wants; DROP TABLE pieces; ALTER TABLE worlds DROP COLUMN hidden_until;
	ALTER TABLE snapshots DROP COLUMN bytes; ALTER TABLE snapshots DROP COLUMN whole; ALTER TABLE packs DROP COLUMN whole;
	DROP TABLE seats; DROP TABLE trails; DROP TABLE revocations; DELETE FROM sandboxctl_schema WHERE version > 1`

func TestAnEarlierSchemaIsBroughtUpToDate(t *testing.T) {
	onBoth(t, func(f fixture) {
		f.append(0, batch(1, 5))
		f.run(backToSchema1)
		f.db = open(f.T, f.location)
		owned, _ := f.census()
		assert.Equal(f, map[string]int{"a": 1}, owned)
		assert.Equal(f, []store.Batch{batch(1, 5)}, f.read(0, 5))
	})
}

func TestALaterSchemaIsRefused(t *testing.T) {
	onBoth(t, func(f fixture) {
		must(raw(f.T, f.location).Exec(`INSERT INTO sandboxctl_schema (version) VALUES (999)`))
		assert.ErrorContains(f, errorOf(store.Open(f.Context(), f.location, store.Options{})), "its schema has version 999")
	})
}

func TestAFolderIsMadeOnlyIfAskedAndHasOneServer(t *testing.T) {
	folder := filepath.Join(t.TempDir(), "data ?#%")
	assert.ErrorContains(t, errorOf(store.Open(t.Context(), folder, store.Options{})), "holds no server's data")
	assert.NoDirExists(t, folder)
	first := must(store.Open(t.Context(), folder, store.Options{Create: true, Exclusive: true}))
	assert.Empty(t, must(first.Warnings(t.Context())))
	assert.ErrorIs(t, errorOf(store.Open(t.Context(), folder, store.Options{Exclusive: true})), store.ErrInUse)
	require.NoError(t, first.Close())
	require.NoError(t, must(store.Open(t.Context(), folder, store.Options{Exclusive: true})).Close())
}

func TestUnsafeSettingsAreWarnedOf(t *testing.T) {
	t.Parallel()
	warned := func(url string) (subjects []string) {
		for _, warning := range must(open(t, url).Warnings(t.Context())) {
			subject, _, _ := strings.Cut(warning, " ")
			subjects = append(subjects, subject)
		}
		return subjects
	}
	unsafe := pgtest.Start(t, "fsync=off", "full_page_writes=off", "synchronous_commit=off").Database(t)
	assert.Equal(t, []string{"fsync", "synchronous_commit", "full_page_writes", "commits"}, warned(unsafe))

	// No standby ever comes, so whatever writes here must not wait for one.
	safe := pgtest.Start(t, "fsync=on", "synchronous_standby_names=standby", "synchronous_commit=local").Database(t)
	assert.Equal(t, []string{"commits"}, warned(safe))
	assert.Empty(t, warned(safe+"&synchronous_commit=on"))
}

func TestNoMessageHoldsAPassword(t *testing.T) {
	running := must(url.Parse(pgtest.Database(t)))
	t.Chdir(t.TempDir())
	right, _ := running.User.Password()
	places := strings.NewReplacer("HOST", running.Host, "RIGHT", right)
	for location, cause := range map[string]string{
		"postgres://tester:s3cret@HOST/postgres":                   "password authentication failed",
		"postgresql://tester@HOST/postgres?password=s3cret":        "password authentication failed",
		"postgres://tester:s3cret#s3cret@HOST/postgres":            "password authentication failed",
		"postgres://tester:RIGHT@HOST/missing":                     `database "missing" does not exist`,
		"postgres://tester:s3cret@HOST/postgres?sslmode=sure":      "sslmode",
		"postgres://tester:s3cret%zz@HOST/postgres":                "cannot parse the URL",
		"postgres://tester@HOST/postgres?password=s3cret%zz":       "cannot parse the URL",
		"postgres://tester:s3cret@s3cret@HOST/postgres":            "%40",
		"postgres://tester:123/s3cret@HOST/postgres":               "%2F",
		"postgres://tester:123?s3cret@HOST/postgres":               "%3F",
		"postgres:/tester:s3cret@HOST/postgres":                    "a PostgreSQL store is a URL",
		"Postgres://tester:s3cret@HOST/postgres":                   "a PostgreSQL store is a URL",
		"host=127.0.0.1 user=tester password=s3cret dbname=worlds": "a PostgreSQL store is a URL",
		"mysql://tester:s3cret@HOST/worlds":                        "not mysql://",
	} {
		location = places.Replace(location)
		_, err := store.Open(t.Context(), location, store.Options{Create: true})
		require.ErrorContains(t, err, cause, location)
		for _, password := range []string{"s3cret", right} {
			assert.NotContains(t, err.Error()+store.Redacted(location), password)
		}
	}
	assert.Empty(t, must(os.ReadDir(".")), "none was taken for a folder")
	assert.Equal(t, "postgres://ada@a:1,b:2/worlds", store.Redacted("postgres://ada:s3cret@a:1,b:2/worlds?sslpassword=s3cret"))
	assert.Equal(t, "./sandbox-data", store.Redacted("./sandbox-data"))
}

func FuzzRedacted(f *testing.F) {
	for _, seed := range []string{"", "@", "/", "12?", "a#b", "%", "\n"} {
		f.Add(seed, seed)
	}
	f.Fuzz(func(t *testing.T, before, after string) {
		password := before + "s3cret" + after
		assert.NotContains(t, store.Redacted("postgres://ada:"+password+"@db/worlds"), "s3cret")
		assert.NotContains(t, store.Redacted("postgres://db/worlds?password="+password), "s3cret")
	})
}
