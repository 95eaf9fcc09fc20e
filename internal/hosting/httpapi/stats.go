package httpapi

import (
	"cmp"
	"io"
	"math"
	"net/http"
	"strconv"

	"github.com/sandboxctl/sandboxctl/internal/hosting/history"
	"github.com/sandboxctl/sandboxctl/internal/hosting/host"
	"github.com/sandboxctl/sandboxctl/internal/stats"
)

const csvType = "text/csv; charset=utf-8"

func (c *call) stats() error {
	survey, asCSV, err := c.readSurvey()
	if err != nil {
		return err
	}
	start, end, err := c.surveyedStates(survey)
	if err != nil {
		return err
	}
	survey.Items, err = stats.Select(c.r.URL.Query()["item"], start.World, end.World)
	if err != nil {
		return badRequest("%v", err)
	}
	c.w.Header().Set(seqHeader, strconv.FormatUint(end.Seq, 10))
	if survey.Every == 0 && !asCSV {
		report, err := c.runSurvey(survey, start, end.Seq)
		if err != nil {
			return err
		}
		return c.reply(http.StatusOK, report)
	}
	contentType := "application/jsonl"
	if asCSV {
		contentType = csvType
	}
	return c.download(contentType, func(out io.Writer) error {
		rows := stats.NewCSV(out)
		// A caller who has gone ends the call's context, and with it the replay.
		survey.Sample = func(report stats.Report) {
			if asCSV {
				_ = rows.Write(&report)
			} else {
				_, _ = out.Write(encode(report))
			}
		}
		report, err := c.runSurvey(survey, start, end.Seq)
		if err == nil {
			survey.Sample(report)
		}
		return err
	})
}

func (c *call) readSurvey() (survey *stats.Survey, asCSV bool, err error) {
	survey = &stats.Survey{Query: stats.Query{Radius: stats.DefaultRadius}}
	query := c.r.URL.Query()
	if text := query.Get("radius"); text != "" {
		survey.Radius, err = strconv.ParseFloat(text, 64)
		if err != nil || math.IsNaN(survey.Radius) || survey.Radius < 0 {
			return nil, false, badRequest("radius must be a number, 0 or more, not %.40q", text)
		}
	}
	every, everyErr := c.number("every", 0)
	survey.Every = int64(every)
	flows, flowsErr := c.flag("flows")
	survey.Flows = flows
	asCSV, csvErr := c.flag("csv")
	switch {
	case every == 0 && query.Get("every") != "":
		err = badRequest("every must be a number of ticks, 1 or more")
	case asCSV && flows:
		err = badRequest("the CSV has no flows; ask for each by itself")
	case query.Has("at") && query.Has("to"):
		err = badRequest("give at or to, not both")
	}
	return survey, asCSV, cmp.Or(everyErr, flowsErr, csvErr, err)
}

// surveyedStates returns the last state twice, unless the survey is over time.
func (c *call) surveyedStates(survey *stats.Survey) (start, end history.State, err error) {
	end, err = c.stateAt()
	if err != nil {
		return start, end, err
	}
	end = host.Uncounted(end)
	kept, err := c.keptSpan(end.Seq)
	if err == nil && kept.last != end.Seq {
		end, err = c.pastState(kept.last)
	}
	if err != nil || !survey.IsOverTime() {
		return end, end, err
	}
	start, err = c.pastState(kept.first)
	return start, end, err
}

func (c *call) runSurvey(survey *stats.Survey, start history.State, last uint64) (report stats.Report, err error) {
	archive, release := c.world.PaidArchive()
	defer release()
	err = c.world.Read(c.ctx, func() error {
		report, err = archive.Library.Survey(c.ctx, archive, start, last, survey, func(state history.State) error {
			return archive.Reserve(state.World.Bytes())
		})
		return err
	})
	return report, err
}
