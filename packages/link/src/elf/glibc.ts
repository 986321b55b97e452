// The names that glibc 2.34 and gcc's runtime export. scripts/describe-libraries.mjs writes this file.

type Versions = Readonly<Record<string, string>>;

interface Description {
  /** The loader's is the processor's to say. */
  readonly soname?: string;
  readonly shared: Versions;
  /** By architecture. */
  readonly own: Readonly<Record<string, Versions>>;
}

// prettier-ignore
export const GLIBC: Readonly<Record<string, Description>> = {
  c: {
    soname: 'libc.so.6',
    shared: {
      'GLIBC_2.2.5': `\
__adjtimex __argz_count __argz_next __argz_stringify __asprintf __assert __assert_fail __assert_perror_fail \
__backtrace __backtrace_symbols __backtrace_symbols_fd __bsd_getpgrp __bzero __check_rhosts_file:4 __clone \
__close __cmsg_nxthdr __connect __ctype_get_mb_cur_max __cxa_atexit __cxa_finalize __cyg_profile_func_enter \
__cyg_profile_func_exit daylight=__daylight:4 __dcgettext __dgettext __dup2 __duplocale __endmntent \
environ=_environ=__environ:8 __errno_location __fbufsize __fcntl __ffs __finite __finitef __finitel __flbf \
__fork __fpending __fpurge __freadable __freading __freelocale __fsetlocking __fwritable __fwriting __fxstat \
__fxstat64 __getdelim __getmntent_r __getpagesize __getpgid __getpid __gettimeofday __gmtime_r \
__h_errno_location __isalnum_l __isalpha_l __isascii_l __isblank_l __iscntrl_l __isdigit_l __isgraph_l __isinf \
__isinff __isinfl __islower_l __isnan __isnanf __isnanl __isprint_l __ispunct_l __isspace_l __isupper_l \
__iswalnum_l __iswalpha_l __iswblank_l __iswcntrl_l __iswctype __iswctype_l __iswdigit_l __iswgraph_l \
__iswlower_l __iswprint_l __iswpunct_l __iswspace_l __iswupper_l __iswxdigit_l __isxdigit_l __ivaliduser \
__libc_allocate_rtsig __libc_calloc __libc_current_sigrtmax __libc_current_sigrtmin __libc_free __libc_freeres \
__libc_init_first __libc_mallinfo __libc_malloc __libc_mallopt __libc_memalign __libc_pvalloc __libc_realloc \
__libc_sa_len __libc_valloc __lseek __lxstat __lxstat64 __mbrlen __mbrtowc __mempcpy __monstartup __newlocale \
__nl_langinfo_l __nss_configure_lookup __nss_hostname_digits_dots __open __open64 __overflow __pipe __poll \
__pread64 __printf_fp __profile_frequency program_invocation_short_name=__progname:8 \
program_invocation_name=__progname_full:8 __pwrite64 __rawmemchr __rcmd_errstr:8 __read __res_init \
__res_nclose __res_ninit __res_randomid __res_state __sbrk __sched_get_priority_max __sched_get_priority_min \
__sched_getparam __sched_getscheduler __sched_setscheduler __sched_yield __select __setmntent __setpgid \
__sigaction __signbit __signbitf __signbitl __sigpause __sigsetjmp __sigsuspend __statfs __stpcpy __stpncpy \
__strcasecmp __strcasecmp_l __strcasestr __strcoll_l __strdup __strerror_r __strfmon_l __strncasecmp_l \
__strndup __strsep_g __strtod_internal __strtod_l __strtof_internal __strtof_l __strtok_r __strtol_internal \
__strtol_l __strtold_internal __strtold_l __strtoll_internal __strtoll_l __strtoul_internal __strtoul_l \
__strtoull_internal __strtoull_l __strverscmp __strxfrm_l __sysconf __sysv_signal timezone=__timezone:8 \
__toascii_l __tolower_l __toupper_l __towctrans __towctrans_l __towlower_l __towupper_l tzname=__tzname:16 \
__uflow __underflow __vfork __vfscanf __vsnprintf __vsscanf __wait __waitpid __wcscasecmp_l __wcscoll_l \
__wcsncasecmp_l __wcstod_internal __wcstod_l __wcstof_internal __wcstof_l __wcstol_internal __wcstol_l \
__wcstold_internal __wcstold_l __wcstoll_internal __wcstoll_l __wcstoul_internal __wcstoul_l \
__wcstoull_internal __wcstoull_l __wcsxfrm_l __wctrans_l __wctype_l __woverflow __write __wuflow __wunderflow \
__xmknod __xpg_basename __xpg_sigpause __xstat __xstat64 _dl_mcount_wrapper _dl_mcount_wrapper_check _exit \
_Exit _flushlbf _IO_2_1_stderr_:224 _IO_2_1_stdin_:224 _IO_2_1_stdout_:224 _IO_adjust_column \
_IO_adjust_wcolumn _IO_default_doallocate _IO_default_finish _IO_default_pbackfail _IO_default_uflow \
_IO_default_xsgetn _IO_default_xsputn _IO_do_write _IO_doallocbuf _IO_fclose _IO_fdopen _IO_feof _IO_ferror \
_IO_fflush _IO_fgetpos _IO_fgetpos64 _IO_fgets _IO_file_attach _IO_file_close _IO_file_close_it \
_IO_file_doallocate _IO_file_finish _IO_file_fopen _IO_file_init _IO_file_jumps:168 _IO_file_open \
_IO_file_overflow _IO_file_read _IO_file_seek _IO_file_seekoff _IO_file_setbuf _IO_file_stat _IO_file_sync \
_IO_file_underflow _IO_file_write _IO_file_xsputn _IO_flockfile _IO_flush_all _IO_flush_all_linebuffered \
_IO_fopen _IO_fprintf _IO_fputs _IO_fread _IO_free_backup_area _IO_free_wbackup_area _IO_fsetpos _IO_fsetpos64 \
_IO_ftell _IO_ftrylockfile _IO_funlockfile _IO_fwrite _IO_getc _IO_getline _IO_getline_info _IO_gets _IO_init \
_IO_init_marker _IO_init_wmarker _IO_iter_begin _IO_iter_end _IO_iter_file _IO_iter_next _IO_least_wmarker \
_IO_link_in _IO_list_all:8 _IO_list_lock _IO_list_resetlock _IO_list_unlock _IO_marker_delta \
_IO_marker_difference _IO_padn _IO_peekc_locked _IO_popen _IO_printf _IO_proc_close _IO_proc_open _IO_putc \
_IO_puts _IO_remove_marker _IO_seekmark _IO_seekoff _IO_seekpos _IO_seekwmark _IO_setb _IO_setbuffer \
_IO_setvbuf _IO_sgetn _IO_sprintf _IO_sputbackc _IO_sputbackwc _IO_sscanf _IO_str_init_readonly \
_IO_str_init_static _IO_str_overflow _IO_str_pbackfail _IO_str_seekoff _IO_str_underflow _IO_sungetc \
_IO_sungetwc _IO_switch_to_get_mode _IO_switch_to_main_wget_area _IO_switch_to_wbackup_area \
_IO_switch_to_wget_mode _IO_un_link _IO_ungetc _IO_unsave_markers _IO_unsave_wmarkers _IO_vfprintf \
_IO_vsprintf _IO_wdefault_doallocate _IO_wdefault_finish _IO_wdefault_pbackfail _IO_wdefault_uflow \
_IO_wdefault_xsgetn _IO_wdefault_xsputn _IO_wdo_write _IO_wdoallocbuf _IO_wfile_jumps:168 _IO_wfile_overflow \
_IO_wfile_seekoff _IO_wfile_sync _IO_wfile_underflow _IO_wfile_xsputn _IO_wmarker_delta _IO_wsetb \
_libc_intl_domainname:5 _longjmp _mcleanup _nl_default_dirname:18 _nl_domain_bindings:8 _nl_msg_cat_cntr:4 \
_obstack_allocated_p _obstack_begin _obstack_begin_1 _obstack_free _obstack_memory_used _obstack_newchunk \
_res_hconf:72 _setjmp _tolower _toupper a64l abort abs accept access acct addmntent addseverity adjtime \
adjtimex alarm alphasort alphasort64 argp_err_exit_status:4 argp_error argp_failure argp_help argp_parse \
argp_program_bug_address:8 argp_program_version:8 argp_program_version_hook:8 argp_state_help argp_usage \
argz_add argz_add_sep argz_append argz_count argz_create argz_create_sep argz_delete argz_extract argz_insert \
argz_next argz_replace argz_stringify asctime asctime_r asprintf atof atoi atol atoll backtrace \
backtrace_symbols backtrace_symbols_fd basename bcmp bcopy bind bind_textdomain_codeset bindresvport \
bindtextdomain brk bsd_signal bsearch btowc bzero calloc canonicalize_file_name capget capset catclose catgets \
catopen cfgetispeed cfgetospeed cfmakeraw cfsetispeed cfsetospeed cfsetspeed chdir chflags chmod chown chroot \
clearenv clearerr clearerr_unlocked clock clone close closedir closelog confstr connect copysign copysignf \
copysignl creat creat64 ctermid ctime ctime_r cuserid daemon dcgettext dcngettext delete_module dgettext \
difftime dirfd dirname div dl_iterate_phdr dngettext dprintf drand48 drand48_r dup dup2 dysize ecvt ecvt_r \
endaliasent endfsent endgrent endhostent endmntent endnetent endnetgrent endprotoent endpwent endrpcent \
endservent endspent endttyent endusershell endutent endutxent envz_add envz_entry envz_get envz_merge \
envz_remove envz_strip erand48 erand48_r err error error_at_line error_message_count:4 error_one_per_line:4 \
error_print_progname:8 errx ether_aton ether_aton_r ether_hostton ether_line ether_ntoa ether_ntoa_r \
ether_ntohost euidaccess execl execle execlp execv execve execvp exit fchdir fchflags fchmod fchown fclose \
fcloseall fcntl fcvt fcvt_r fdatasync fdopen feof feof_unlocked ferror ferror_unlocked fexecve fflush \
fflush_unlocked ffs ffsl ffsll fgetc fgetc_unlocked fgetgrent fgetgrent_r fgetpos fgetpos64 fgetpwent \
fgetpwent_r fgets fgets_unlocked fgetspent fgetspent_r fgetwc fgetwc_unlocked fgetws fgetws_unlocked fileno \
fileno_unlocked finite finitef finitel flock flockfile fmtmsg fnmatch fopen fopen64 fopencookie fork fpathconf \
fprintf fputc fputc_unlocked fputs fputs_unlocked fputwc fputwc_unlocked fputws fputws_unlocked fread \
fread_unlocked free freeaddrinfo freopen freopen64 frexp frexpf frexpl fscanf fseek fseeko fseeko64 fsetpos \
fsetpos64 fstatfs fstatfs64 fstatvfs fstatvfs64 fsync ftell ftello ftello64 ftime ftok ftruncate ftruncate64 \
ftrylockfile fts_children fts_close fts_open fts_read fts_set ftw ftw64 funlockfile fwide fwprintf fwrite \
fwrite_unlocked fwscanf gai_strerror gcvt get_avphys_pages get_current_dir_name get_nprocs get_nprocs_conf \
get_phys_pages getaddrinfo getaliasbyname getaliasbyname_r getaliasent getaliasent_r getc getc_unlocked \
getchar getchar_unlocked getcontext getcwd getdate getdate_err:4 getdate_r getdelim getdirentries \
getdirentries64 getdomainname getdtablesize getegid getenv geteuid getfsent getfsfile getfsspec getgid \
getgrent getgrent_r getgrgid getgrgid_r getgrnam getgrnam_r getgrouplist getgroups gethostbyaddr \
gethostbyaddr_r gethostbyname gethostbyname_r gethostbyname2 gethostbyname2_r gethostent gethostent_r \
gethostid gethostname getitimer getline getloadavg getlogin getlogin_r getmntent getmntent_r getnameinfo \
getnetbyaddr getnetbyaddr_r getnetbyname getnetbyname_r getnetent getnetent_r getnetgrent getnetgrent_r getopt \
getopt_long getopt_long_only getpagesize getpass getpeername getpgid getpgrp getpid getppid getpriority \
getprotobyname getprotobyname_r getprotobynumber getprotobynumber_r getprotoent getprotoent_r getpt getpw \
getpwent getpwent_r getpwnam getpwnam_r getpwuid getpwuid_r getresgid getresuid getrlimit getrlimit64 \
getrpcbyname getrpcbyname_r getrpcbynumber getrpcbynumber_r getrpcent getrpcent_r getrusage gets getservbyname \
getservbyname_r getservbyport getservbyport_r getservent getservent_r getsid getsockname getsockopt getspent \
getspent_r getspnam getspnam_r getsubopt gettext gettimeofday getttyent getttynam getuid getusershell getutent \
getutent_r getutid getutid_r getutline getutline_r getutmp getutmpx getutxent getutxid getutxline getw getwc \
getwc_unlocked getwchar getwchar_unlocked getwd glob_pattern_p globfree globfree64 gmtime gmtime_r \
gnu_get_libc_release gnu_get_libc_version grantpt group_member gsignal gtty h_errlist:40 h_nerr:4 hasmntopt \
hcreate hcreate_r hdestroy hdestroy_r herror hsearch hsearch_r hstrerror htonl htons iconv iconv_close \
iconv_open if_freenameindex if_indextoname if_nameindex if_nametoindex imaxabs imaxdiv in6addr_any:16 \
in6addr_loopback:16 index inet_addr inet_aton inet_lnaof inet_makeaddr inet_netof inet_network inet_nsap_addr \
inet_nsap_ntoa inet_ntoa inet_ntop inet_pton init_module initgroups initstate initstate_r innetgr insque ioctl \
iruserok iruserok_af isalnum isalpha isascii isatty isblank iscntrl isdigit isfdtype isgraph isinf isinff \
isinfl islower isnan isnanf isnanl isprint ispunct isspace isupper iswalnum iswalpha iswblank iswcntrl \
iswctype iswdigit iswgraph iswlower iswprint iswpunct iswspace iswupper iswxdigit isxdigit jrand48 jrand48_r \
kill killpg klogctl l64a labs lchown lckpwdf lcong48 lcong48_r ldexp ldexpf ldexpl ldiv lfind link listen \
llabs lldiv localeconv localtime localtime_r lockf lockf64 longjmp lrand48 lrand48_r lsearch lseek lseek64 \
madvise makecontext mallinfo malloc malloc_stats malloc_trim malloc_usable_size mallopt mblen mbrlen mbrtowc \
mbsinit mbsnrtowcs mbsrtowcs mbstowcs mbtowc mcheck mcheck_check_all mcheck_pedantic memalign memccpy memchr \
memcmp memfrob memmem memmove mempcpy memrchr memset mincore mkdir mkdtemp mkfifo mkstemp mkstemp64 mktemp \
mktime mlock mlockall mmap mmap64 modf modff modfl moncontrol monstartup mount mprobe mprotect mrand48 \
mrand48_r mremap msgctl msgget msgrcv msgsnd msync mtrace munlock munlockall munmap muntrace nanosleep \
ngettext nice nl_langinfo nrand48 nrand48_r ntohl ntohs ntp_adjtime ntp_gettime obstack_alloc_failed_handler:8 \
obstack_exit_failure:4 obstack_free obstack_printf obstack_vprintf on_exit open open_memstream open64 opendir \
openlog optarg:8 opterr:4 optind:4 optopt:4 parse_printf_format pathconf pause pclose perror personality pipe \
pivot_root poll popen posix_fadvise posix_fadvise64 posix_fallocate posix_fallocate64 posix_madvise \
posix_memalign posix_openpt posix_spawn_file_actions_addclose posix_spawn_file_actions_adddup2 \
posix_spawn_file_actions_addopen posix_spawn_file_actions_destroy posix_spawn_file_actions_init \
posix_spawnattr_destroy posix_spawnattr_getflags posix_spawnattr_getpgroup posix_spawnattr_getschedparam \
posix_spawnattr_getschedpolicy posix_spawnattr_getsigdefault posix_spawnattr_getsigmask posix_spawnattr_init \
posix_spawnattr_setflags posix_spawnattr_setpgroup posix_spawnattr_setschedparam \
posix_spawnattr_setschedpolicy posix_spawnattr_setsigdefault posix_spawnattr_setsigmask prctl pread pread64 \
printf printf_size printf_size_info profil pselect psignal pthread_attr_destroy pthread_attr_getdetachstate \
pthread_attr_getinheritsched pthread_attr_getschedparam pthread_attr_getschedpolicy pthread_attr_getscope \
pthread_attr_init pthread_attr_setdetachstate pthread_attr_setinheritsched pthread_attr_setschedparam \
pthread_attr_setschedpolicy pthread_attr_setscope pthread_condattr_destroy pthread_condattr_init pthread_equal \
pthread_exit pthread_getschedparam pthread_mutex_destroy pthread_mutex_init pthread_mutex_lock \
pthread_mutex_unlock pthread_self pthread_setcancelstate pthread_setcanceltype pthread_setschedparam ptrace \
ptsname ptsname_r putc putc_unlocked putchar putchar_unlocked putenv putgrent putpwent puts putspent pututline \
pututxline putw putwc putwc_unlocked putwchar putwchar_unlocked pvalloc pwrite pwrite64 qecvt qecvt_r qfcvt \
qfcvt_r qgcvt qsort quotactl raise rand rand_r random random_r rawmemchr rcmd rcmd_af re_comp \
re_compile_fastmap re_compile_pattern re_exec re_match re_match_2 re_search re_search_2 re_set_registers \
re_set_syntax re_syntax_options:8 read readdir readdir_r readdir64 readdir64_r readlink readv realloc reboot \
recv recvfrom recvmsg regcomp regerror regfree register_printf_function remove remque rename revoke rewind \
rewinddir rexec rexec_af rexecoptions:4 rindex rmdir rpmatch rresvport rresvport_af ruserok ruserok_af \
ruserpass sbrk scalbn scalbnf scalbnl scandir scandir64 scanf sched_get_priority_max sched_get_priority_min \
sched_getparam sched_getscheduler sched_rr_get_interval sched_setparam sched_setscheduler sched_yield seed48 \
seed48_r seekdir select semctl semget semop send sendfile sendmsg sendto setaliasent setbuf setbuffer \
setcontext setdomainname setegid setenv seteuid setfsent setfsgid setfsuid setgid setgrent setgroups \
sethostent sethostid sethostname setitimer setjmp setlinebuf setlocale setlogin setlogmask setmntent setnetent \
setnetgrent setpgid setpgrp setpriority setprotoent setpwent setregid setresgid setresuid setreuid setrlimit \
setrlimit64 setrpcent setservent setsid setsockopt setspent setstate setstate_r settimeofday setttyent setuid \
setusershell setutent setutxent setvbuf sgetspent sgetspent_r shmat shmctl shmdt shmget shutdown sigaction \
sigaddset sigaltstack sigandset sigblock sigdelset sigemptyset sigfillset siggetmask sighold sigignore \
siginterrupt sigisemptyset sigismember siglongjmp signal sigorset sigpause sigpending sigprocmask sigqueue \
sigrelse sigreturn sigset sigsetmask sigstack sigsuspend sigtimedwait sigwait sigwaitinfo sleep snprintf \
sockatmark socket socketpair sprintf sprofil srand srand48 srand48_r srandom srandom_r sscanf ssignal statfs \
statfs64 statvfs statvfs64 stderr:8 stdin:8 stdout:8 stpcpy stpncpy strcasecmp strcasestr strcat strchr \
strchrnul strcmp strcoll strcpy strcspn strdup strerror strerror_r strfmon strfry strftime strlen strncasecmp \
strncat strncmp strncpy strndup strnlen strpbrk strptime strrchr strsep strsignal strspn strstr strtod strtof \
strtoimax strtok strtok_r strtol strtold strtoll strtoq strtoul strtoull strtoumax strtouq strverscmp strxfrm \
stty swab swapcontext swapoff swapon swprintf swscanf symlink sync syscall sysconf sysinfo syslog system \
sysv_signal tcdrain tcflow tcflush tcgetattr tcgetpgrp tcgetsid tcsendbreak tcsetattr tcsetpgrp tdelete \
tdestroy telldir tempnam textdomain tfind time timegm timelocal times tmpfile tmpfile64 tmpnam tmpnam_r \
toascii tolower toupper towctrans towlower towupper truncate truncate64 tsearch ttyname ttyname_r ttyslot \
twalk tzset ualarm ulckpwdf ulimit umask umount umount2 uname ungetc ungetwc unlink unlockpt unsetenv updwtmp \
updwtmpx usleep utime utimes utmpname utmpxname valloc vasprintf vdprintf verr verrx versionsort versionsort64 \
vfork vfprintf vfscanf vfwprintf vfwscanf vhangup vlimit vprintf vscanf vsnprintf vsprintf vsscanf vswprintf \
vswscanf vsyslog vwarn vwarnx vwprintf vwscanf wait wait3 wait4 waitid waitpid warn warnx wcpcpy wcpncpy \
wcrtomb wcscasecmp wcscat wcschr wcschrnul wcscmp wcscoll wcscpy wcscspn wcsdup wcsftime wcslen wcsncasecmp \
wcsncat wcsncmp wcsncpy wcsnlen wcsnrtombs wcspbrk wcsrchr wcsrtombs wcsspn wcsstr wcstod wcstof wcstoimax \
wcstok wcstol wcstold wcstoll wcstombs wcstoq wcstoul wcstoull wcstoumax wcstouq wcswcs wcswidth wcsxfrm wctob \
wctomb wctrans wctype wcwidth wmemchr wmemcmp wmemcpy wmemmove wmempcpy wmemset wordexp wordfree wprintf write \
writev wscanf`,
      'GLIBC_2.2.6': `\
__nanosleep`,
      'GLIBC_2.3': `\
__ctype_b_loc __ctype_tolower_loc __ctype_toupper_loc __isctype __strftime_l __uselocale __wcsftime_l \
duplocale fgetxattr flistxattr freeifaddrs freelocale fremovexattr fsetxattr futimes getifaddrs getxattr \
isalnum_l isalpha_l isblank_l iscntrl_l isctype isdigit_l isgraph_l islower_l isprint_l ispunct_l isspace_l \
isupper_l iswalnum_l iswalpha_l iswblank_l iswcntrl_l iswctype_l iswdigit_l iswgraph_l iswlower_l iswprint_l \
iswpunct_l iswspace_l iswupper_l iswxdigit_l isxdigit_l lgetxattr listxattr llistxattr lremovexattr lsetxattr \
lutimes newlocale nl_langinfo_l readahead realpath removexattr sendfile64 setxattr strcasecmp_l strcoll_l \
strfmon_l strftime_l strncasecmp_l strtod_l strtof_l strtol_l strtold_l strtoul_l strxfrm_l tolower_l \
toupper_l towctrans_l towlower_l towupper_l uselocale wcscasecmp_l wcscoll_l wcsftime_l wcsncasecmp_l wcstod_l \
wcstof_l wcstol_l wcstold_l wcstoll_l wcstoul_l wcstoull_l wcsxfrm_l wctrans_l wctype_l`,
      'GLIBC_2.3.2': `\
__register_atfork epoll_create epoll_ctl epoll_wait lchmod pthread_cond_broadcast pthread_cond_destroy \
pthread_cond_init pthread_cond_signal pthread_cond_timedwait pthread_cond_wait strptime_l`,
      'GLIBC_2.3.3': `\
gnu_dev_major gnu_dev_makedev gnu_dev_minor inet6_option_alloc inet6_option_append inet6_option_find \
inet6_option_init inet6_option_next inet6_option_space nftw nftw64 remap_file_pages semtimedop strtoll_l \
strtoull_l`,
      'GLIBC_2.3.4': `\
__chk_fail __fprintf_chk __gets_chk __memcpy_chk __memmove_chk __mempcpy_chk __memset_chk __printf_chk \
__snprintf_chk __sprintf_chk __stpcpy_chk __strcat_chk __strcpy_chk __strncat_chk __strncpy_chk __vfprintf_chk \
__vprintf_chk __vsnprintf_chk __vsprintf_chk __xpg_strerror_r getipv4sourcefilter getsourcefilter regexec \
sched_getaffinity sched_setaffinity setipv4sourcefilter setsourcefilter`,
      'GLIBC_2.4': `\
__confstr_chk __fgets_chk __fgets_unlocked_chk __fgetws_chk __fgetws_unlocked_chk __fwprintf_chk __fxstatat \
__fxstatat64 __getcwd_chk __getdomainname_chk __getgroups_chk __gethostname_chk __getlogin_r_chk __getwd_chk \
__mbsnrtowcs_chk __mbsrtowcs_chk __mbstowcs_chk __pread_chk __pread64_chk __ptsname_r_chk __read_chk \
__readlink_chk __realpath_chk __recv_chk __recvfrom_chk __stack_chk_fail __stpncpy_chk __swprintf_chk \
__syslog_chk __ttyname_r_chk __vfwprintf_chk __vswprintf_chk __vsyslog_chk __vwprintf_chk __wcpcpy_chk \
__wcpncpy_chk __wcrtomb_chk __wcscat_chk __wcscpy_chk __wcsncat_chk __wcsncpy_chk __wcsnrtombs_chk \
__wcsrtombs_chk __wcstombs_chk __wctomb_chk __wmemcpy_chk __wmemmove_chk __wmempcpy_chk __wmemset_chk \
__wprintf_chk __xmknodat eaccess faccessat fchmodat fchownat fdopendir futimesat inotify_add_watch \
inotify_init inotify_rm_watch linkat mkdirat mkfifoat open_wmemstream openat openat64 ppoll readlinkat \
renameat symlinkat unlinkat unshare`,
      'GLIBC_2.5': `\
__readlinkat_chk inet6_opt_append inet6_opt_find inet6_opt_finish inet6_opt_get_val inet6_opt_init \
inet6_opt_next inet6_opt_set_val inet6_rth_add inet6_rth_getaddr inet6_rth_init inet6_rth_reverse \
inet6_rth_segments inet6_rth_space splice tee vmsplice`,
      'GLIBC_2.6': `\
__sched_cpucount epoll_pwait futimens sched_getcpu strerror_l sync_file_range utimensat`,
      'GLIBC_2.7': `\
__fread_chk __fread_unlocked_chk __isoc99_fscanf __isoc99_fwscanf __isoc99_scanf __isoc99_sscanf \
__isoc99_swscanf __isoc99_vfscanf __isoc99_vfwscanf __isoc99_vscanf __isoc99_vsscanf __isoc99_vswscanf \
__isoc99_vwscanf __isoc99_wscanf __open_2 __open64_2 __openat_2 __openat64_2 __sched_cpualloc __sched_cpufree \
eventfd eventfd_read eventfd_write mkostemp mkostemp64 signalfd`,
      'GLIBC_2.8': `\
__asprintf_chk __dprintf_chk __obstack_printf_chk __obstack_vprintf_chk __vasprintf_chk __vdprintf_chk qsort_r \
timerfd_create timerfd_gettime timerfd_settime`,
      'GLIBC_2.9': `\
dup3 epoll_create1 inotify_init1 pipe2`,
      'GLIBC_2.10': `\
__cxa_at_quick_exit __posix_getopt accept4 endsgent fallocate fallocate64 fgetsgent fgetsgent_r getsgent \
getsgent_r getsgnam getsgnam_r malloc_info preadv preadv64 psiginfo putsgent pwritev pwritev64 \
register_printf_modifier register_printf_specifier register_printf_type setsgent sgetsgent sgetsgent_r`,
      'GLIBC_2.11': `\
__longjmp_chk execvpe mkostemps mkostemps64 mkstemps mkstemps64`,
      'GLIBC_2.12': `\
ntp_gettimex recvmmsg`,
      'GLIBC_2.13': `\
fanotify_init fanotify_mark prlimit prlimit64`,
      'GLIBC_2.14': `\
clock_adjtime memcpy name_to_handle_at open_by_handle_at sendmmsg setns syncfs`,
      'GLIBC_2.15': `\
__fdelt_chk __fdelt_warn posix_spawn posix_spawnp process_vm_readv process_vm_writev scandirat scandirat64`,
      'GLIBC_2.16': `\
__getauxval __poll_chk __ppoll_chk aligned_alloc c16rtomb c32rtomb getauxval mbrtoc16 mbrtoc32 timespec_get`,
      'GLIBC_2.17': `\
clock_getcpuclockid clock_getres clock_gettime clock_nanosleep clock_settime secure_getenv`,
      'GLIBC_2.18': `\
__cxa_thread_atexit_impl`,
      'GLIBC_2.22': `\
fmemopen`,
      'GLIBC_2.23': `\
fts64_children fts64_close fts64_open fts64_read fts64_set`,
      'GLIBC_2.24': `\
quick_exit`,
      'GLIBC_2.25': `\
__explicit_bzero_chk explicit_bzero getentropy getrandom strfromd strfromf strfroml`,
      'GLIBC_2.26': `\
preadv2 preadv64v2 pwritev2 pwritev64v2 reallocarray`,
      'GLIBC_2.27': `\
copy_file_range glob glob64 memfd_create mlock2 pkey_alloc pkey_free pkey_get pkey_mprotect pkey_set \
strfromf32 strfromf32x strfromf64 strfromf64x strtof32 strtof32_l strtof32x strtof32x_l strtof64 strtof64_l \
strtof64x strtof64x_l wcstof32 wcstof32_l wcstof32x wcstof32x_l wcstof64 wcstof64_l wcstof64x wcstof64x_l`,
      'GLIBC_2.28': `\
fcntl64 renameat2 statx thrd_current thrd_equal thrd_sleep thrd_yield`,
      'GLIBC_2.29': `\
getcpu posix_spawn_file_actions_addchdir_np posix_spawn_file_actions_addfchdir_np`,
      'GLIBC_2.30': `\
getdents64 gettid tgkill twalk_r`,
      'GLIBC_2.32': `\
__libc_single_threaded:1 pthread_attr_getsigmask_np pthread_attr_setaffinity_np pthread_attr_setsigmask_np \
pthread_getaffinity_np pthread_getattr_np pthread_sigmask sigabbrev_np sigdescr_np strerrordesc_np \
strerrorname_np`,
      'GLIBC_2.33': `\
fstat fstat64 fstatat fstatat64 lstat lstat64 mallinfo2 mknod mknodat stat stat64`,
      'GLIBC_2.34': `\
__libc_start_main __mq_open_2 __pthread_cleanup_routine __pthread_key_create __pthread_register_cancel \
__pthread_register_cancel_defer __pthread_unregister_cancel __pthread_unregister_cancel_restore \
__pthread_unwind_next _Fork _pthread_cleanup_pop _pthread_cleanup_push aio_cancel aio_cancel64 aio_error \
aio_error64 aio_fsync aio_fsync64 aio_init aio_read aio_read64 aio_return aio_return64 aio_suspend \
aio_suspend64 aio_write aio_write64 call_once close_range closefrom cnd_broadcast cnd_destroy cnd_init \
cnd_signal cnd_timedwait cnd_wait dladdr dladdr1 dlclose dlerror dlinfo dlmopen dlopen dlsym dlvsym dn_comp \
dn_expand dn_skipname execveat forkpty gai_cancel gai_error gai_suspend getaddrinfo_a lio_listio lio_listio64 \
login login_tty logout logwtmp mq_close mq_getattr mq_notify mq_open mq_receive mq_send mq_setattr \
mq_timedreceive mq_timedsend mq_unlink mtx_destroy mtx_init mtx_lock mtx_timedlock mtx_trylock mtx_unlock \
ns_name_compress ns_name_ntop ns_name_pack ns_name_pton ns_name_skip ns_name_uncompress ns_name_unpack openpty \
posix_spawn_file_actions_addclosefrom_np pthread_attr_getaffinity_np pthread_attr_getguardsize \
pthread_attr_getstack pthread_attr_getstackaddr pthread_attr_getstacksize pthread_attr_setguardsize \
pthread_attr_setstack pthread_attr_setstackaddr pthread_attr_setstacksize pthread_barrier_destroy \
pthread_barrier_init pthread_barrier_wait pthread_barrierattr_destroy pthread_barrierattr_getpshared \
pthread_barrierattr_init pthread_barrierattr_setpshared pthread_cancel pthread_clockjoin_np \
pthread_cond_clockwait pthread_condattr_getclock pthread_condattr_getpshared pthread_condattr_setclock \
pthread_condattr_setpshared pthread_create pthread_detach pthread_getattr_default_np pthread_getconcurrency \
pthread_getcpuclockid pthread_getname_np pthread_getspecific pthread_join pthread_key_create \
pthread_key_delete pthread_kill pthread_mutex_clocklock pthread_mutex_consistent pthread_mutex_getprioceiling \
pthread_mutex_setprioceiling pthread_mutex_timedlock pthread_mutex_trylock pthread_mutexattr_destroy \
pthread_mutexattr_getprioceiling pthread_mutexattr_getprotocol pthread_mutexattr_getpshared \
pthread_mutexattr_getrobust pthread_mutexattr_gettype pthread_mutexattr_init pthread_mutexattr_setprioceiling \
pthread_mutexattr_setprotocol pthread_mutexattr_setpshared pthread_mutexattr_setrobust \
pthread_mutexattr_settype pthread_once pthread_rwlock_clockrdlock pthread_rwlock_clockwrlock \
pthread_rwlock_destroy pthread_rwlock_init pthread_rwlock_rdlock pthread_rwlock_timedrdlock \
pthread_rwlock_timedwrlock pthread_rwlock_tryrdlock pthread_rwlock_trywrlock pthread_rwlock_unlock \
pthread_rwlock_wrlock pthread_rwlockattr_destroy pthread_rwlockattr_getkind_np pthread_rwlockattr_getpshared \
pthread_rwlockattr_init pthread_rwlockattr_setkind_np pthread_rwlockattr_setpshared pthread_setaffinity_np \
pthread_setattr_default_np pthread_setconcurrency pthread_setname_np pthread_setschedprio pthread_setspecific \
pthread_sigqueue pthread_spin_destroy pthread_spin_init pthread_spin_lock pthread_spin_trylock \
pthread_spin_unlock pthread_testcancel pthread_timedjoin_np pthread_tryjoin_np res_dnok res_hnok res_mailok \
res_mkquery res_nmkquery res_nquery res_nquerydomain res_nsearch res_nsend res_ownok res_query res_querydomain \
res_search res_send sem_clockwait sem_close sem_destroy sem_getvalue sem_init sem_open sem_post sem_timedwait \
sem_trywait sem_unlink sem_wait shm_open shm_unlink thrd_create thrd_detach thrd_exit thrd_join timer_create \
timer_delete timer_getoverrun timer_gettime timer_settime timespec_getres tss_create tss_delete tss_get \
tss_set`,
    },
    own: {
      x86_64: {
        'GLIBC_2.2.5': `\
__arch_prctl __curbrk:8 __fpu_control:2 __send _mcount arch_prctl ioperm iopl mcount modify_ldt \
re_max_failures:4`,
        'GLIBC_2.13': `\
__fentry__`,
        'GLIBC_2.26': `\
__strtof128_internal __wcstof128_internal strfromf128 strtof128 strtof128_l wcstof128 wcstof128_l`,
        'GLIBC_2.33': `\
__x86_get_cpuid_feature_leaf`,
        'GLIBC_2.34': `\
__isnanf128`,
      },
      aarch64: {
        'GLIBC_2.17': `\
__curbrk=___brk_addr:8 __fpu_control:4`,
        'GLIBC_2.18': `\
_mcount`,
        'GLIBC_2.27': `\
strfromf128 strtof128 strtof128_l wcstof128 wcstof128_l`,
      },
    },
  },
  m: {
    soname: 'libm.so.6',
    shared: {
      'GLIBC_2.2.5': `\
__clog10 __clog10f __clog10l __finite __finitef __finitel __fpclassify __fpclassifyf __fpclassifyl __signbit \
__signbitf __signbitl acos acosf acosh acoshf acoshl acosl asin asinf asinh asinhf asinhl asinl atan atan2 \
atan2f atan2l atanf atanh atanhf atanhl atanl cabs cabsf cabsl cacos cacosf cacosh cacoshf cacoshl cacosl carg \
cargf cargl casin casinf casinh casinhf casinhl casinl catan catanf catanh catanhf catanhl catanl cbrt cbrtf \
cbrtl ccos ccosf ccosh ccoshf ccoshl ccosl ceil ceilf ceill cexp cexpf cexpl cimag cimagf cimagl clog clog10 \
clog10f clog10l clogf clogl conj conjf conjl copysign copysignf copysignl cos cosf cosh coshf coshl cosl cpow \
cpowf cpowl cproj cprojf cprojl creal crealf creall csin csinf csinh csinhf csinhl csinl csqrt csqrtf csqrtl \
ctan ctanf ctanh ctanhf ctanhl ctanl drem dremf dreml erf erfc erfcf erfcl erff erfl exp2l exp10 exp10l expl \
expm1 expm1f expm1l fabs fabsf fabsl fdim fdimf fdiml feclearexcept fedisableexcept feenableexcept fegetenv \
fegetexcept fegetexceptflag fegetround feholdexcept feraiseexcept fesetenv fesetexceptflag fesetround \
fetestexcept feupdateenv finite finitef finitel floor floorf floorl fma fmaf fmal fmax fmaxf fmaxl fmin fminf \
fminl fmod fmodf fmodl frexp frexpf frexpl gamma gammaf gammal hypot hypotf hypotl ilogb ilogbf ilogbl j0 j0f \
j0l j1 j1f j1l jn jnf jnl ldexp ldexpf ldexpl lgamma_r lgammaf_r lgammal_r llrint llrintf llrintl llround \
llroundf llroundl log1p log1pf log1pl log2l log10 log10f log10l logb logbf logbl logl lrint lrintf lrintl \
lround lroundf lroundl modf modff modfl nan nanf nanl nearbyint nearbyintf nearbyintl nextafter nextafterf \
nextafterl nexttoward nexttowardf nexttowardl powl remainder remainderf remainderl remquo remquof remquol rint \
rintf rintl round roundf roundl scalb scalbf scalbl scalbln scalblnf scalblnl scalbn scalbnf scalbnl signgam:4 \
significand significandf significandl sin sincos sincosf sincosl sinf sinh sinhf sinhl sinl sqrt sqrtf sqrtl \
tan tanf tanh tanhf tanhl tanl tgamma tgammaf tgammal trunc truncf truncl y0 y0f y0l y1 y1f y1l yn ynf ynl`,
      'GLIBC_2.18': `\
__issignaling __issignalingf __issignalingl`,
      'GLIBC_2.23': `\
__signgam:4 lgamma lgammaf lgammal`,
      'GLIBC_2.24': `\
nextdown nextdownf nextdownl nextup nextupf nextupl`,
      'GLIBC_2.25': `\
__iseqsig __iseqsigf __iseqsigl canonicalize canonicalizef canonicalizel fegetmode fesetexcept fesetmode \
fetestexceptflag fmaxmag fmaxmagf fmaxmagl fminmag fminmagf fminmagl fromfp fromfpf fromfpl fromfpx fromfpxf \
fromfpxl getpayload getpayloadf getpayloadl llogb llogbf llogbl roundeven roundevenf roundevenl setpayload \
setpayloadf setpayloadl setpayloadsig setpayloadsigf setpayloadsigl ufromfp ufromfpf ufromfpl ufromfpx \
ufromfpxf ufromfpxl`,
      'GLIBC_2.27': `\
acosf32 acosf32x acosf64 acosf64x acoshf32 acoshf32x acoshf64 acoshf64x asinf32 asinf32x asinf64 asinf64x \
asinhf32 asinhf32x asinhf64 asinhf64x atan2f32 atan2f32x atan2f64 atan2f64x atanf32 atanf32x atanf64 atanf64x \
atanhf32 atanhf32x atanhf64 atanhf64x cabsf32 cabsf32x cabsf64 cabsf64x cacosf32 cacosf32x cacosf64 cacosf64x \
cacoshf32 cacoshf32x cacoshf64 cacoshf64x canonicalizef32 canonicalizef32x canonicalizef64 canonicalizef64x \
cargf32 cargf32x cargf64 cargf64x casinf32 casinf32x casinf64 casinf64x casinhf32 casinhf32x casinhf64 \
casinhf64x catanf32 catanf32x catanf64 catanf64x catanhf32 catanhf32x catanhf64 catanhf64x cbrtf32 cbrtf32x \
cbrtf64 cbrtf64x ccosf32 ccosf32x ccosf64 ccosf64x ccoshf32 ccoshf32x ccoshf64 ccoshf64x ceilf32 ceilf32x \
ceilf64 ceilf64x cexpf32 cexpf32x cexpf64 cexpf64x cimagf32 cimagf32x cimagf64 cimagf64x clog10f32 clog10f32x \
clog10f64 clog10f64x clogf32 clogf32x clogf64 clogf64x conjf32 conjf32x conjf64 conjf64x copysignf32 \
copysignf32x copysignf64 copysignf64x cosf32 cosf32x cosf64 cosf64x coshf32 coshf32x coshf64 coshf64x cpowf32 \
cpowf32x cpowf64 cpowf64x cprojf32 cprojf32x cprojf64 cprojf64x crealf32 crealf32x crealf64 crealf64x csinf32 \
csinf32x csinf64 csinf64x csinhf32 csinhf32x csinhf64 csinhf64x csqrtf32 csqrtf32x csqrtf64 csqrtf64x ctanf32 \
ctanf32x ctanf64 ctanf64x ctanhf32 ctanhf32x ctanhf64 ctanhf64x erfcf32 erfcf32x erfcf64 erfcf64x erff32 \
erff32x erff64 erff64x exp2f exp2f32 exp2f32x exp2f64 exp2f64x exp10f32 exp10f32x exp10f64 exp10f64x expf \
expf32 expf32x expf64 expf64x expm1f32 expm1f32x expm1f64 expm1f64x fabsf32 fabsf32x fabsf64 fabsf64x fdimf32 \
fdimf32x fdimf64 fdimf64x floorf32 floorf32x floorf64 floorf64x fmaf32 fmaf32x fmaf64 fmaf64x fmaxf32 fmaxf32x \
fmaxf64 fmaxf64x fmaxmagf32 fmaxmagf32x fmaxmagf64 fmaxmagf64x fminf32 fminf32x fminf64 fminf64x fminmagf32 \
fminmagf32x fminmagf64 fminmagf64x fmodf32 fmodf32x fmodf64 fmodf64x frexpf32 frexpf32x frexpf64 frexpf64x \
fromfpf32 fromfpf32x fromfpf64 fromfpf64x fromfpxf32 fromfpxf32x fromfpxf64 fromfpxf64x getpayloadf32 \
getpayloadf32x getpayloadf64 getpayloadf64x hypotf32 hypotf32x hypotf64 hypotf64x ilogbf32 ilogbf32x ilogbf64 \
ilogbf64x j0f32 j0f32x j0f64 j0f64x j1f32 j1f32x j1f64 j1f64x jnf32 jnf32x jnf64 jnf64x ldexpf32 ldexpf32x \
ldexpf64 ldexpf64x lgammaf32 lgammaf32_r lgammaf32x lgammaf32x_r lgammaf64 lgammaf64_r lgammaf64x lgammaf64x_r \
llogbf32 llogbf32x llogbf64 llogbf64x llrintf32 llrintf32x llrintf64 llrintf64x llroundf32 llroundf32x \
llroundf64 llroundf64x log1pf32 log1pf32x log1pf64 log1pf64x log2f log2f32 log2f32x log2f64 log2f64x log10f32 \
log10f32x log10f64 log10f64x logbf32 logbf32x logbf64 logbf64x logf logf32 logf32x logf64 logf64x lrintf32 \
lrintf32x lrintf64 lrintf64x lroundf32 lroundf32x lroundf64 lroundf64x modff32 modff32x modff64 modff64x \
nanf32 nanf32x nanf64 nanf64x nearbyintf32 nearbyintf32x nearbyintf64 nearbyintf64x nextafterf32 nextafterf32x \
nextafterf64 nextafterf64x nextdownf32 nextdownf32x nextdownf64 nextdownf64x nextupf32 nextupf32x nextupf64 \
nextupf64x powf powf32 powf32x powf64 powf64x remainderf32 remainderf32x remainderf64 remainderf64x remquof32 \
remquof32x remquof64 remquof64x rintf32 rintf32x rintf64 rintf64x roundevenf32 roundevenf32x roundevenf64 \
roundevenf64x roundf32 roundf32x roundf64 roundf64x scalblnf32 scalblnf32x scalblnf64 scalblnf64x scalbnf32 \
scalbnf32x scalbnf64 scalbnf64x setpayloadf32 setpayloadf32x setpayloadf64 setpayloadf64x setpayloadsigf32 \
setpayloadsigf32x setpayloadsigf64 setpayloadsigf64x sincosf32 sincosf32x sincosf64 sincosf64x sinf32 sinf32x \
sinf64 sinf64x sinhf32 sinhf32x sinhf64 sinhf64x sqrtf32 sqrtf32x sqrtf64 sqrtf64x tanf32 tanf32x tanf64 \
tanf64x tanhf32 tanhf32x tanhf64 tanhf64x tgammaf32 tgammaf32x tgammaf64 tgammaf64x truncf32 truncf32x \
truncf64 truncf64x ufromfpf32 ufromfpf32x ufromfpf64 ufromfpf64x ufromfpxf32 ufromfpxf32x ufromfpxf64 \
ufromfpxf64x y0f32 y0f32x y0f64 y0f64x y1f32 y1f32x y1f64 y1f64x ynf32 ynf32x ynf64 ynf64x`,
      'GLIBC_2.28': `\
daddl ddivl dmull dsubl f32addf32x f32addf64 f32addf64x f32addf128 f32divf32x f32divf64 f32divf64x f32divf128 \
f32mulf32x f32mulf64 f32mulf64x f32mulf128 f32subf32x f32subf64 f32subf64x f32subf128 f32xaddf64 f32xaddf64x \
f32xaddf128 f32xdivf64 f32xdivf64x f32xdivf128 f32xmulf64 f32xmulf64x f32xmulf128 f32xsubf64 f32xsubf64x \
f32xsubf128 f64addf64x f64addf128 f64divf64x f64divf128 f64mulf64x f64mulf128 f64subf64x f64subf128 \
f64xaddf128 f64xdivf128 f64xmulf128 f64xsubf128 fadd faddl fdiv fdivl fmul fmull fsub fsubl`,
      'GLIBC_2.29': `\
exp exp2 log log2 pow`,
      'GLIBC_2.31': `\
totalorder totalorderf totalorderf32 totalorderf32x totalorderf64 totalorderf64x totalorderf128 totalorderl \
totalordermag totalordermagf totalordermagf32 totalordermagf32x totalordermagf64 totalordermagf64x \
totalordermagf128 totalordermagl`,
      'GLIBC_2.32': `\
exp10f`,
    },
    own: {
      x86_64: {
        'GLIBC_2.25': `\
__iscanonicall`,
        'GLIBC_2.26': `\
__finitef128 __fpclassifyf128 __iseqsigf128 __isinff128 __issignalingf128 __signbitf128 acosf128 acoshf128 \
asinf128 asinhf128 atan2f128 atanf128 atanhf128 cabsf128 cacosf128 cacoshf128 canonicalizef128 cargf128 \
casinf128 casinhf128 catanf128 catanhf128 cbrtf128 ccosf128 ccoshf128 ceilf128 cexpf128 cimagf128 clog10f128 \
clogf128 conjf128 copysignf128 cosf128 coshf128 cpowf128 cprojf128 crealf128 csinf128 csinhf128 csqrtf128 \
ctanf128 ctanhf128 erfcf128 erff128 exp2f128 exp10f128 expf128 expm1f128 fabsf128 fdimf128 floorf128 fmaf128 \
fmaxf128 fmaxmagf128 fminf128 fminmagf128 fmodf128 frexpf128 fromfpf128 fromfpxf128 getpayloadf128 hypotf128 \
ilogbf128 j0f128 j1f128 jnf128 ldexpf128 lgammaf128 lgammaf128_r llogbf128 llrintf128 llroundf128 log1pf128 \
log2f128 log10f128 logbf128 logf128 lrintf128 lroundf128 modff128 nanf128 nearbyintf128 nextafterf128 \
nextdownf128 nextupf128 powf128 remainderf128 remquof128 rintf128 roundevenf128 roundf128 scalblnf128 \
scalbnf128 setpayloadf128 setpayloadsigf128 sincosf128 sinf128 sinhf128 sqrtf128 tanf128 tanhf128 tgammaf128 \
truncf128 ufromfpf128 ufromfpxf128 y0f128 y1f128 ynf128`,
      },
      aarch64: {
        'GLIBC_2.27': `\
acosf128 acoshf128 asinf128 asinhf128 atan2f128 atanf128 atanhf128 cabsf128 cacosf128 cacoshf128 \
canonicalizef128 cargf128 casinf128 casinhf128 catanf128 catanhf128 cbrtf128 ccosf128 ccoshf128 ceilf128 \
cexpf128 cimagf128 clog10f128 clogf128 conjf128 copysignf128 cosf128 coshf128 cpowf128 cprojf128 crealf128 \
csinf128 csinhf128 csqrtf128 ctanf128 ctanhf128 erfcf128 erff128 exp2f128 exp10f128 expf128 expm1f128 fabsf128 \
fdimf128 floorf128 fmaf128 fmaxf128 fmaxmagf128 fminf128 fminmagf128 fmodf128 frexpf128 fromfpf128 fromfpxf128 \
getpayloadf128 hypotf128 ilogbf128 j0f128 j1f128 jnf128 ldexpf128 lgammaf128 lgammaf128_r llogbf128 llrintf128 \
llroundf128 log1pf128 log2f128 log10f128 logbf128 logf128 lrintf128 lroundf128 modff128 nanf128 nearbyintf128 \
nextafterf128 nextdownf128 nextupf128 powf128 remainderf128 remquof128 rintf128 roundevenf128 roundf128 \
scalblnf128 scalbnf128 setpayloadf128 setpayloadsigf128 sincosf128 sinf128 sinhf128 sqrtf128 tanf128 tanhf128 \
tgammaf128 truncf128 ufromfpf128 ufromfpxf128 y0f128 y1f128 ynf128`,
      },
    },
  },
  gcc_s: {
    soname: 'libgcc_s.so.1',
    shared: {
      'GCC_3.0': `\
__absvdi2 __absvsi2 __addvdi3 __addvsi3 __ashlti3 __ashrti3 __clear_cache __cmpti2 \
__deregister_frame_info_bases __divti3 __ffsdi2 __ffsti2 __fixdfti __fixsfti __fixunsdfdi __fixunsdfti \
__fixunssfdi __fixunssfti __floattidf __floattisf __lshrti3 __modti3 __multi3 __mulvdi3 __mulvsi3 __negti2 \
__negvdi2 __negvsi2 __register_frame_info_bases __register_frame_info_table_bases __subvdi3 __subvsi3 \
__ucmpti2 __udivmodti4 __udivti3 __umodti3 _Unwind_DeleteException _Unwind_Find_FDE _Unwind_ForcedUnwind \
_Unwind_GetDataRelBase _Unwind_GetGR _Unwind_GetIP _Unwind_GetLanguageSpecificData _Unwind_GetRegionStart \
_Unwind_GetTextRelBase _Unwind_RaiseException _Unwind_Resume _Unwind_SetGR _Unwind_SetIP`,
      'GCC_3.3': `\
_Unwind_Backtrace _Unwind_FindEnclosingFunction _Unwind_GetCFA _Unwind_Resume_or_Rethrow`,
      'GCC_3.3.1': `\
__gcc_personality_v0`,
      'GCC_3.4': `\
__clzdi2 __clzti2 __ctzdi2 __ctzti2 __paritydi2 __parityti2 __popcountdi2 __popcountti2`,
      'GCC_3.4.2': `\
__enable_execute_stack`,
      'GCC_3.4.4': `\
__absvti2 __addvti3 __mulvti3 __negvti2 __subvti3`,
      'GCC_4.0.0': `\
__divdc3 __divsc3 __muldc3 __mulsc3 __powidf2 __powisf2`,
      'GCC_4.2.0': `\
__floatuntidf __floatuntisf _Unwind_GetIPInfo`,
      'GCC_4.3.0': `\
__bswapdi2 __bswapsi2 __emutls_get_address __emutls_register_common`,
      'GCC_4.7.0': `\
__clrsbdi2 __clrsbti2`,
      'GCC_7.0.0': `\
__divmodti4`,
    },
    own: {
      x86_64: {
        'GCC_3.0': `\
__deregister_frame __deregister_frame_info __extendsfdf2 __fixunsxfdi __fixunsxfti __fixxfti __floattixf \
__register_frame __register_frame_info __register_frame_info_table __register_frame_table __truncdfsf2`,
        'GCC_4.0.0': `\
__divxc3 __mulxc3 __powixf2`,
        'GCC_4.2.0': `\
__floatuntixf`,
        'GCC_4.3.0': `\
__addtf3 __divtc3 __divtf3 __eqtf2 __extenddftf2 __extendsftf2 __extendxftf2 __fixtfdi __fixtfsi __fixtfti \
__fixunstfdi __fixunstfsi __fixunstfti __floatditf __floatsitf __floattitf __floatunditf __floatunsitf \
__floatuntitf __getf2 __gttf2 __letf2 __lttf2 __multc3 __multf3 __negtf2 __netf2 __powitf2 __subtf3 \
__trunctfdf2 __trunctfsf2 __trunctfxf2 __unordtf2`,
        'GCC_12.0.0': `\
__divhc3 __eqhf2 __extendhfdf2 __extendhfsf2 __extendhftf2 __extendhfxf2 __fixhfti __fixunshfti __floattihf \
__floatuntihf __mulhc3 __nehf2 __truncdfhf2 __truncsfhf2 __trunctfhf2 __truncxfhf2`,
      },
      aarch64: {
        'GCC_3.0': `\
__addtf3 __divtf3 __eqtf2 __extenddftf2 __extendsftf2 __fixtfdi __fixtfsi __fixtfti __fixunstfdi __fixunstfsi \
__fixunstfti __floatditf __floatsitf __floattitf __getf2 __gttf2 __letf2 __lttf2 __multf3 __negtf2 __netf2 \
__subtf3 __trunctfdf2 __trunctfsf2`,
        'GCC_4.0.0': `\
__divtc3 __multc3 __powitf2`,
        'GCC_4.2.0': `\
__floatunditf __floatunsitf __floatuntitf`,
        'GCC_4.5.0': `\
__unordtf2`,
        'GCC_11.0': `\
__divhc3 __extendhftf2 __fixhfti __fixunshfti __floattihf __floatuntihf __mulhc3 __trunctfhf2`,
        'GLIBC_2.0': `\
__deregister_frame __deregister_frame_info __frame_state_for __register_frame __register_frame_info \
__register_frame_info_table __register_frame_table`,
      },
    },
  },
  ld: {
    shared: {
      'GLIBC_2.2.5': `\
__libc_stack_end:8 _dl_mcount _r_debug:40`,
      'GLIBC_2.3': `\
__tls_get_addr`,
    },
    own: {
      x86_64: {
      },
      aarch64: {
        'GLIBC_2.17': `\
__stack_chk_guard:8`,
      },
    },
  },
};
