package main

import (
	"context"
	"fmt"
	"os"

	"github.com/pulumi/pulumi/sdk/v3/go/auto"
	"github.com/pulumi/pulumi/sdk/v3/go/auto/optpreview"
)

// Built beside the example, this runs it on the real engine with no language host, and ends before its main starts.
func init() {
	ctx := context.Background()
	stack, err := auto.SelectStackInlineSource(ctx, "test", "pool", declare, auto.WorkDir("."))
	if err == nil {
		_, err = stack.Preview(ctx, optpreview.Plan("plan.json"))
	}
	if err == nil {
		_, err = stack.Up(ctx)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	os.Exit(0)
}
