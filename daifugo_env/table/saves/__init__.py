"""The settings and the matches that `daifugo play` keeps."""
