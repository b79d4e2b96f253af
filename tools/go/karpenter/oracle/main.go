// Command oracle answers, with the libraries that Karpenter and Kubernetes use, what texts mean.
// It reads a JSON list of texts and prints a JSON list of answers, with null for a text that is refused.
//
//	oracle cron      the next eight hits after 2027-01-01, in minutes since 1970
//	oracle quantity  the value in billionths
//	oracle duration  the value in seconds
package main

import (
	"encoding/json"
	"log"
	"os"
	"time"

	"github.com/robfig/cron/v3"
	"gopkg.in/inf.v0"
	"k8s.io/apimachinery/pkg/api/resource"
)

var answers = map[string]func(string) any{
	"cron": func(text string) any {
		schedule, err := cron.ParseStandard("TZ=UTC " + text)
		if err != nil {
			return nil
		}
		hits := []int64{}
		for at := schedule.Next(time.Date(2027, 1, 1, 0, 0, 0, 0, time.UTC)); !at.IsZero() && len(hits) < 8; at = schedule.Next(at) {
			hits = append(hits, at.Unix()/60)
		}
		return hits
	},
	"quantity": func(text string) any {
		quantity, err := resource.ParseQuantity(text)
		if err != nil {
			return nil
		}
		return new(inf.Dec).Round(quantity.AsDec(), 9, inf.RoundUp).UnscaledBig().String()
	},
	"duration": func(text string) any {
		duration, err := time.ParseDuration(text)
		if err != nil {
			return nil
		}
		return duration.Seconds()
	},
}

func main() {
	if len(os.Args) != 2 || answers[os.Args[1]] == nil {
		log.Fatal("usage: oracle cron|quantity|duration")
	}
	var texts []string
	if err := json.NewDecoder(os.Stdin).Decode(&texts); err != nil {
		log.Fatal(err)
	}
	results := make([]any, len(texts))
	for i, text := range texts {
		results[i] = answers[os.Args[1]](text)
	}
	if err := json.NewEncoder(os.Stdout).Encode(results); err != nil {
		log.Fatal(err)
	}
}
