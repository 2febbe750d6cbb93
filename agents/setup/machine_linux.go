package setup

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

func totalMemory() int64 {
	var info unix.Sysinfo_t
	if unix.Sysinfo(&info) != nil {
		return 0
	}
	total := int64(info.Totalram) * int64(info.Unit)
	if container := sumOfFiles("/sys/fs/cgroup/memory.max"); container > 0 {
		return min(total, container)
	}
	return total
}

// modelMemory adds that of NVIDIA's and AMD's cards, since Ollama shares a model out among them all.
func modelMemory() int64 {
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Second)
	defer cancel()
	// With no such card there is no such program, and no output.
	mebibytes, _ := exec.CommandContext(ctx, "nvidia-smi", "--query-gpu=memory.total", "--format=csv,noheader,nounits").Output()
	return totalMemory() + sumOfNumbers(mebibytes)<<20 + sumOfFiles("/sys/class/drm/card*/device/mem_info_vram_total")
}

func sumOfFiles(pattern string) (sum int64) {
	files, _ := filepath.Glob(pattern)
	for _, file := range files {
		text, _ := os.ReadFile(file)
		sum += sumOfNumbers(text)
	}
	return sum
}

func sumOfNumbers(text []byte) (sum int64) {
	for line := range strings.Lines(string(text)) {
		number, _ := strconv.ParseInt(strings.TrimSpace(line), 10, 64)
		sum += number
	}
	return sum
}
