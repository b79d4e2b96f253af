// Command sdkgen runs Pulumi's five SDK generators as libraries, so that no language host is needed.
//
//	sdkgen SCHEMA LOGO OUT
package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"

	dotnet "github.com/pulumi/pulumi-dotnet/pulumi-language-dotnet/v3/codegen"
	"github.com/pulumi/pulumi-java/pkg/codegen/java"
	golang "github.com/pulumi/pulumi/pkg/v3/codegen/go"
	"github.com/pulumi/pulumi/pkg/v3/codegen/nodejs"
	"github.com/pulumi/pulumi/pkg/v3/codegen/python"
	"github.com/pulumi/pulumi/pkg/v3/codegen/schema"
)

const tool = "npm run generate"

type files = map[string][]byte

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		// Pulumi's libraries redirect the standard logger.
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func main() {
	if len(os.Args) != 4 {
		check(errors.New("usage: sdkgen SCHEMA LOGO OUT"))
	}
	source, logo, out := must(os.ReadFile(os.Args[1])), os.Args[2], os.Args[3]

	generators := map[string]func(*schema.Package) (files, error){
		"nodejs": func(p *schema.Package) (files, error) {
			return nodejs.GeneratePackage(tool, p, nil, nil, false, nil)
		},
		"python": func(p *schema.Package) (files, error) { return python.GeneratePackage(tool, p, nil, nil) },
		"go": func(p *schema.Package) (files, error) {
			// The generator asks for a Pulumi SDK that is too old to compile its own output.
			generated, err := golang.GeneratePackage(tool, p, nil)
			if err == nil {
				generated["go.mod"] = bytes.Replace(generated["go.mod"], []byte("v3 v3.30.0"), []byte("v3 v3.246.0"), 1)
			}
			return generated, err
		},
		"java": func(p *schema.Package) (files, error) { return java.GeneratePackage(tool, p, nil, nil, false, false) },
		"dotnet": func(p *schema.Package) (files, error) {
			// This generator takes the logo only from a URL.
			server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { http.ServeFile(w, r, logo) }))
			defer server.Close()
			p.LogoURL = server.URL
			return dotnet.GeneratePackage(tool, p, nil, nil)
		},
	}
	for language, generate := range generators {
		// Generators change the package they are given, so each gets its own.
		var spec schema.PackageSpec
		check(json.Unmarshal(source, &spec))
		pkg := must(schema.ImportSpec(spec, nil, schema.ValidationOptions{}))
		for name, content := range must(generate(pkg)) {
			path := filepath.Join(out, language, name)
			check(os.MkdirAll(filepath.Dir(path), 0o755))
			check(os.WriteFile(path, content, 0o644))
		}
	}
}
